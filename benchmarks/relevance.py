"""How often does a ranker put a relevant ASRC text above a text from another topic?

python -m benchmarks.relevance SPEC... with RANKOFF_TEST_DATA set. Ten seeded pairs a topic.
"""

import os
import sys
from pathlib import Path
from random import Random

from competition.records.datasets import read_dataset
from rankers.base import Pair
from rankers.registry import RANKERS
from rankers.store import MemoryStore, measured


def main() -> None:
    data = Path(os.environ["RANKOFF_TEST_DATA"])
    record = read_dataset(data / "asrc-2017", [data / "trec-web-topics"]).record
    random, contests = Random(2017), []
    for topic in record.topics:
        relevant = [d.text for d in record.documents if d.topic == topic.id and d.relevance]
        others = [d.text for d in record.documents if d.topic != topic.id]
        for texts in zip(random.sample(relevant, 10), random.sample(others, 10), strict=True):
            contests.append([Pair(topic.queries[0], text or "") for text in texts])
    for spec in sys.argv[1:]:
        ranker = RANKERS.from_spec(spec).pinned()
        values = measured(ranker, (pair for contest in contests for pair in contest), MemoryStore())
        right = sum(values[on] > values[off] for on, off in contests)
        print(f"{spec}: {right} of {len(contests)} pairs ({right / len(contests):.1%})")


if __name__ == "__main__":
    main()

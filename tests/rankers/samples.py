from random import Random

from rankers.base import Pair


def sample_pairs(record, count, seed=1):
    queries = {topic.id: topic.queries[0] for topic in record.topics}
    return [Pair(queries[d.topic], d.text) for d in Random(seed).sample(record.documents, count)]

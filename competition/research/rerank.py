"""Rank a record's texts again, under any ranker."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from competition.records.record import Document, Record
from competition.rules.ordering import tie_break
from rankers.base import Pair, Ranker
from rankers.errors import Problem
from rankers.store import MemoryStore, Store, measured


class Ranked(NamedTuple):
    query_id: str
    docno: str
    position: int
    score: float


def rerank(record: Record, ranker: Ranker, store: Store | None = None) -> Iterator[Ranked]:
    """Each match's documents in order of raw score, for each round and query."""
    queries = {topic.id: topic.queries for topic in record.topics}
    slots = {(m.id, seat.publisher): seat.slot for m in record.matches for seat in m.seats}
    contests: dict[tuple[str, int], list[Document]] = defaultdict(list)
    for document in record.documents:
        if not queries[document.topic]:
            raise Problem(f"Topic {document.topic} has no query. Import it again with --topics.")
        if not document.withheld:
            contests[document.match, document.round].append(document)
    ranker = ranker.in_language(record.competition.rules.get("language", "en")).pinned()
    pairs = (
        Pair(query, document.text or "")
        for documents in contests.values()
        for document in documents
        for query in queries[document.topic]
    )
    values = measured(ranker, pairs, store or MemoryStore())
    seed = record.competition.seed or 0
    for (match, number), documents in sorted(contests.items()):
        own_queries = queries[documents[0].topic]
        ties = [tie_break(seed, match, number, slots[match, d.publisher]) for d in documents]
        for index, query in enumerate(own_queries, 1):
            query_id = f"{match}-r{number:02}" + (f"-q{index}" if len(own_queries) > 1 else "")
            scores = ranker.combine([values[Pair(query, d.text or "")] for d in documents])
            best_first = sorted(range(len(documents)), key=lambda i: (-scores[i], ties[i]))
            for position, i in enumerate(best_first, 1):
                yield Ranked(query_id, documents[i].docno, position, scores[i])

"""The cheap step of ranking: stored values and rulings become placements. No model is loaded."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from django.db.models import Max, OuterRef, QuerySet, Subquery
from django.utils import timezone

from competition.models import DatabaseStore, Placement, Ranking, Round
from competition.play.marks import Marks
from competition.play.turns import Turn, pairs
from competition.rules.ordering import Contender, Penalty, Standing, order
from competition.rules.settings import Rules
from rankers.base import Pair
from rankers.likeness import likeness
from rankers.registry import RANKERS
from rankers.store import stored

#: For each seat, one value for each query.
Scores = dict[int, list[float]]
Standings = dict[int, list[Standing]]


def newest_placements(competition_id: int) -> QuerySet[Placement]:
    latest = (
        Ranking.objects.filter(round=OuterRef("round")).values("round").annotate(n=Max("number"))
    )
    rankings = Ranking.objects.filter(
        round__competition=competition_id, number=Subquery(latest.values("n"))
    )
    return Placement.objects.filter(ranking__in=rankings).order_by("query_index")


def _matches(texts: list[Turn]) -> list[list[Turn]]:
    return [list(group) for _, group in groupby(texts, key=lambda turn: turn.match_id)]


def stored_scores(settings: Mapping[str, Any], texts: list[Turn]) -> Scores | None:
    """None while any text is still to be scored."""
    ranker, wanted = RANKERS.read(settings), pairs(texts)
    values = stored(ranker, wanted, DatabaseStore())
    if len(values) < len(wanted):
        return None
    scores: Scores = {turn.seat: [] for turn in texts}
    for seats in _matches(texts):
        for query in seats[0].queries:
            combined = ranker.combine([values[Pair(query, turn.text)] for turn in seats])
            for turn, score in zip(seats, combined, strict=True):
                scores[turn.seat].append(score)
    return scores


def rank(
    round_: Round, texts: list[Turn], scores: Scores, erased: Sequence[Placement] = ()
) -> Standings:
    """An erased text cannot be judged again, so it keeps the penalties of its placement."""
    kept = {
        p.document.seat_id: (frozenset(p.penalties) - {Penalty.DRIFT}, p.likeness) for p in erased
    }
    rules, marks = Rules.read(round_.rules), Marks.of(round_.competition_id)
    drifting = rules.drift > 0 and round_.number > 1
    standings: Standings = {turn.seat: [] for turn in texts}
    for seats in _matches(texts):
        judged = [
            kept.get(t.seat)
            or (
                frozenset(marks.penalties(t.match_id, t.slot, t.text, rules))
                | ({Penalty.COPY.value} if t.copy else set()),
                likeness(t.text, t.initial_document) if drifting else None,
            )
            for t in seats
        ]
        for index in range(len(seats[0].queries)):
            placed = order(
                [
                    Contender(t.slot, scores[t.seat][index], *j)
                    for t, j in zip(seats, judged, strict=True)
                ],
                rules=rules,
                seed=round_.competition.seed or 0,
                match=seats[0].match,
                round_number=round_.number,
            )
            for turn, standing in zip(seats, placed, strict=True):
                standings[turn.seat].append(standing)
    return standings


def add_ranking(
    round_: Round, ranker: Mapping[str, Any], texts: list[Turn], standings: Standings
) -> None:
    ranking = Ranking.objects.create(
        round=round_,
        number=round_.rankings.count() + 1,
        created_at=timezone.now(),
        rules=round_.rules,
        ranker=ranker,
    )
    documents = dict(round_.documents.values_list("seat", "pk"))
    Placement.objects.bulk_create(
        Placement(
            ranking=ranking, document_id=documents[turn.seat], query_index=i, query=q, **vars(s)
        )
        for turn in texts
        for i, (q, s) in enumerate(zip(turn.queries, standings[turn.seat], strict=True))
    )

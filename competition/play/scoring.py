"""The costly step of ranking, done as submissions arrive so that little is left at the deadline."""

from dataclasses import dataclass

from django.db.models import Max

from competition.models import DatabaseStore, Round, Seat, Submission
from competition.play import jobs
from rankers.base import Pair
from rankers.registry import RANKERS
from rankers.store import measured, stored


@dataclass(frozen=True)
class Turn:
    """A seat's text in force for a round."""

    seat: int
    match: str
    publisher: str
    queries: list[str]
    text: str
    carried_over: bool


def turns(round_: Round) -> list[Turn]:
    """Each seat's last submission, or else its text from the round before. In order of slots."""
    newest = round_.submissions.values("seat").annotate(newest=Max("id")).values("newest")
    submitted = dict(Submission.objects.filter(id__in=newest).values_list("seat", "text"))
    before = round_.competition.rounds.filter(number=round_.number - 1).first()
    carried = dict(before.documents.values_list("seat", "text")) if before else {}
    topics = {topic.pk: topic for topic in round_.competition.topics.all()}
    seats = Seat.objects.filter(match__competition=round_.competition_id).order_by("match", "slot")
    return [
        Turn(
            seat,
            match,
            publisher,
            topics[topic].queries,
            submitted.get(seat) or carried.get(seat) or topics[topic].initial_document or "",
            carried_over=seat not in submitted,
        )
        for seat, match, publisher, topic in seats.values_list(
            "pk", "match__key", "publisher__key", "match__topic"
        )
    ]


def pairs(turns: list[Turn]) -> list[Pair]:
    return list(dict.fromkeys(Pair(query, turn.text) for turn in turns for query in turn.queries))


def score_round(round_id: int) -> None:
    """Score one batch of the texts in force, then look again: some may have been replaced."""
    round_ = Round.objects.get(pk=round_id)
    if round_.state == Round.State.PUBLISHED:
        return
    ranker, store = RANKERS.read(round_.ranker), DatabaseStore()
    wanted = pairs(turns(round_))
    ready = stored(ranker, wanted, store)
    missing = [pair for pair in wanted if pair not in ready]
    measured(ranker, missing[: ranker.batch], store)
    if len(missing) > ranker.batch:
        raise jobs.NotYet
    if Round.objects.filter(pk=round_id, state=Round.State.CLOSED).exists():
        jobs.enqueue(jobs.Task.PUBLISH, round_)

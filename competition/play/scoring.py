"""The costly step of ranking, done as submissions arrive so that little is left at the deadline."""

from competition.models import DatabaseStore, Round
from competition.play import jobs
from competition.play.turns import pairs, turns
from rankers.base import Ranker
from rankers.registry import RANKERS
from rankers.store import measured, stored


def score_batch(round_: Round, ranker: Ranker) -> None:
    """Score one batch of the texts in force, then look again: some may have been replaced."""
    store, wanted = DatabaseStore(), pairs(turns(round_))
    ready = stored(ranker, wanted, store)
    missing = [pair for pair in wanted if pair not in ready]
    measured(ranker, missing[: ranker.batch], store)
    if len(missing) > ranker.batch:
        raise jobs.NotYet


def score_round(round_id: int) -> None:
    round_ = Round.objects.get(pk=round_id)
    if round_.state != Round.State.PUBLISHED:
        score_batch(round_, RANKERS.read(round_.ranker))
    if Round.objects.filter(pk=round_id, state=Round.State.CLOSED).exists():
        jobs.enqueue(jobs.Task.PUBLISH, round_)

"""From a closed round to its ranking: whole, or not yet. No model is loaded here."""

from datetime import timedelta
from itertools import groupby
from statistics import fmean

from django.utils import timezone

from competition.models import Competition, DatabaseStore, Document, Job, Placement, Ranking, Round
from competition.play import jobs
from competition.play.locks import locked, tell_students
from competition.play.rounds import open_if_due
from competition.play.scoring import Turn, pairs, turns
from competition.rules.ordering import order
from competition.rules.settings import Rules
from rankers.base import Pair
from rankers.errors import Problem
from rankers.registry import RANKERS
from rankers.store import stored


def _bots_are_writing(competition: Competition, round_: Round) -> bool:
    """Wait for the round's bots, up to the limit. One that is later keeps its last text."""
    writing = round_.jobs.filter(task=jobs.Task.BOT, state__in=jobs.PENDING)
    if not writing.exists():
        return False
    if round_.bots_due_at is None:
        round_.bots_due_at = timezone.now() + timedelta(seconds=competition.bot_wait)
        round_.save(update_fields=["bots_due_at"])
    if timezone.now() < round_.bots_due_at:
        return True
    error = f"It was not done {competition.bot_wait} seconds after the round closed."
    writing.update(state=Job.State.FAILED, error=error)
    return False


def _write_ranking(round_: Round, texts: list[Turn], values: dict[Pair, float]) -> None:
    ranker, rules = RANKERS.read(round_.ranker), Rules.read(round_.rules)
    ranking = Ranking.objects.create(round=round_, rules=round_.rules, ranker=round_.ranker)
    documents, placements = [], []
    for match, group in groupby(texts, key=lambda turn: turn.match):
        seats = list(group)
        by_query = [
            order(
                ranker.combine([values[Pair(query, turn.text)] for turn in seats]),
                rules=rules,
                seed=round_.competition.seed or 0,
                match=match,
                round_number=round_.number,
            )
            for query in seats[0].queries
        ]
        for turn, standings in zip(seats, zip(*by_query, strict=True), strict=True):
            document = Document(
                round=round_,
                seat_id=turn.seat,
                docno=f"ROUND-{round_.number:02}-{match}-{turn.publisher}",
                text=turn.text,
                carried_over=turn.carried_over,
                points=fmean(standing.points for standing in standings),
            )
            documents.append(document)
            placements += [
                Placement(ranking=ranking, document=document, query_index=i, query=q, **vars(s))
                for i, (q, s) in enumerate(zip(turn.queries, standings, strict=True))
            ]
    Document.objects.bulk_create(documents)
    Placement.objects.bulk_create(placements)


def publish_round(round_id: int) -> None:
    round_ = Round.objects.get(pk=round_id)
    with locked(round_.competition_id) as competition:
        round_.refresh_from_db()
        if round_.state != Round.State.CLOSED:
            return
        if not _bots_are_writing(competition, round_):
            _publish_if_scored(competition, round_)
            return
    raise jobs.NotYet(0.1)


def _publish_if_scored(competition: Competition, round_: Round) -> None:
    texts = turns(round_)
    wanted = pairs(texts)
    values = stored(RANKERS.read(round_.ranker), wanted, DatabaseStore())
    if len(values) < len(wanted):
        jobs.enqueue(jobs.Task.SCORE, round_, priority=jobs.URGENT)  # It calls back when done.
        return
    _write_ranking(round_, texts, values)
    round_.state, round_.published_at = Round.State.PUBLISHED, timezone.now()
    round_.save()
    round_.jobs.filter(task=jobs.Task.SCORE).delete()
    tell_students(competition)
    open_if_due(competition)


def replace_ranker(competition: Competition) -> None:
    """Give the round in play the ranker as it is now checked. Only an instructor asks for this."""
    with locked(competition) as competition:
        round_ = competition.rounds.filter(state__in=["open", "closed"]).first()
        if round_ is None or not competition.pinned_ranker:
            raise Problem("There is no round in play, or the new ranker is not checked yet.")
        round_.ranker = competition.pinned_ranker
        round_.save(update_fields=["ranker"])
        jobs.enqueue(jobs.Task.SCORE, round_, priority=jobs.URGENT)

"""Reading what a seat may know. Nothing reaches a student or an agent except through here."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from agents.view import Entry, PastRound, Place, SeatView
from competition.models import Competition, Document, Draft, Placement, Round, Seat, Submission
from competition.play.rounds import current_round
from competition.play.writing import takes_submissions

Phase = Literal["not-started", "open", "ranking", "between", "finished"]


@dataclass(frozen=True)
class Clock:
    """Where the competition stands. The same for everyone."""

    phase: Phase
    round: int
    rounds: int
    until: datetime | None = None
    extended: bool = False

    @property
    def published(self) -> int:
        return self.round if self.phase == "finished" else self.round - 1


@dataclass(frozen=True)
class Desk:
    """A seat's own writing."""

    draft: str
    version: int
    #: The text that will be ranked if nothing more is done, and whether it was handed in.
    in_force: str
    submitted: bool


def read_clock(competition: Competition) -> Clock:
    rounds = competition.rules["rounds"]
    if (round_ := current_round(competition)) is None:
        return Clock("finished", rounds, rounds)
    if round_.state == Round.State.SCHEDULED:
        phase: Phase = "not-started" if round_.number == 1 else "between"
        return Clock(phase, round_.number, rounds, round_.opens_at)
    if not takes_submissions(round_):
        return Clock("ranking", round_.number, rounds)
    return Clock("open", round_.number, rounds, round_.deadline, round_.moved_from is not None)


def read_view(seat: Seat, published: int) -> SeatView:
    """The seat's match, with the rankings of the first `published` rounds."""
    shown = Placement.objects.filter(
        document__seat__match=seat.match_id,
        document__round__number__lte=published,
        ranking__number=1,
    )
    places = defaultdict(list)
    for document, position, tied in shown.order_by("query_index").values_list(
        "document", "position", "tied"
    ):
        places[document].append(Place(position, bool(tied)))
    rounds = defaultdict(list)
    documents = Document.objects.filter(seat__match=seat.match_id, round__number__lte=published)
    for pk, number, owner, pseudonym, text, points in documents.values_list(
        "pk", "round__number", "seat", "seat__pseudonym", "text", "points"
    ):
        entry = Entry(pseudonym, owner == seat.pk, text or "", tuple(places[pk]), points or 0.0)
        rounds[number].append(entry)
    topic = seat.match.topic
    return SeatView(
        pseudonym=seat.pseudonym,
        queries=tuple(topic.queries),
        description=topic.description or "",
        initial_document=topic.initial_document or "",
        max_terms=seat.match.competition.rules["max_terms"],
        history=tuple(
            PastRound(number, tuple(sorted(entries, key=lambda entry: entry.places[0].position)))
            for number, entries in sorted(rounds.items())
        ),
    )


def read_desk(seat: Seat, clock: Clock) -> Desk:
    """Only a seat's own submissions ever change its text, so the newest is the one in force."""
    latest = Submission.objects.filter(seat=seat).order_by("id")
    number, text = latest.values_list("round__number", "text").last() or (0, None)
    in_force = text or seat.match.topic.initial_document or ""
    draft = Draft.objects.filter(seat=seat).values_list("text", "version").first()
    return Desk(*(draft or (in_force, 0)), in_force, submitted=number == clock.round)

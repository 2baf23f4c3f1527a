"""Reading what a seat may know. Nothing reaches a student or an agent except through here."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from statistics import fmean
from typing import Literal

from agents.view import Entry, PastRound, Place, SeatView
from competition.models import (
    Competition,
    Document,
    Draft,
    Mark,
    Placement,
    Round,
    Seat,
)
from competition.play.marks import Marks
from competition.play.rounds import current_round
from competition.play.writing import takes_submissions, text_in_force
from competition.rules.ordering import told

Phase = Literal["not-started", "open", "ranking", "between", "finished"]


@dataclass(frozen=True)
class Clock:
    """Where the competition stands. The same for everyone."""

    phase: Phase
    round: int
    rounds: int
    until: datetime | None = None
    extended: bool = False
    paused: bool = False
    practice: bool = False
    debrief: bool = False
    announcement: str = ""
    edition: int = 0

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
    rounds, round_ = competition.rules["rounds"], current_round(competition)
    clock = partial(
        Clock,
        round=round_.number if round_ else rounds,
        rounds=rounds,
        edition=competition.edition,
        announcement=competition.announcements.values_list("text", flat=True).last() or "",
    )
    if round_ is None:
        return clock("finished", debrief=competition.debrief_at is not None)
    paused, practice = (
        competition.paused,
        competition.rules["practice_round"] and round_.number == 1,
    )
    if round_.state == Round.State.SCHEDULED:
        until = None if paused else round_.opens_at
        return clock("not-started" if round_.number == 1 else "between", until=until, paused=paused)
    if not takes_submissions(round_):
        return clock("ranking")
    extended = round_.moved_from is not None and not paused
    return clock("open", until=round_.deadline, extended=extended, paused=paused, practice=practice)


def _history(seat: Seat, published: int) -> tuple[PastRound, ...]:
    """From each round's newest ranking."""
    competition = seat.match.competition
    in_match = {"seat__match": seat.match_id, "round__number__lte": published}
    documents = Document.objects.filter(**in_match)
    placed: dict[int, dict[int, list[tuple[Place, float]]]] = defaultdict(lambda: defaultdict(list))
    for document, ranking, position, tied, points, penalties in (
        Placement.objects.filter(document__in=documents)
        .order_by("query_index")
        .values_list("document", "ranking__number", "position", "tied", "points", "penalties")
    ):
        placed[document][ranking].append(
            (Place(position, bool(tied), told(penalties)), points or 0)
        )
    marks = Marks(Mark.objects.filter(match=seat.match_id, kind=Mark.Kind.HIDDEN))
    rules = competition.game_rules
    rounds, again = defaultdict(list), set()
    for pk, number, slot, pseudonym, text in documents.values_list(
        "pk", "round__number", "seat__slot", "seat__pseudonym", "text"
    ):
        places, earned = zip(*placed[pk][max(placed[pk])], strict=True)
        own, hidden = slot == seat.slot, text is None or bool(marks.on(seat.match_id, slot, text))
        shown = (
            text if text and not hidden and (own or rules.shows_texts(number, published)) else ""
        )
        rounds[number].append(Entry(pseudonym, own, shown, places, fmean(earned), hidden))
        if len(placed[pk]) > 1:
            again.add(number)
    return tuple(
        PastRound(
            number, tuple(sorted(entries, key=lambda e: e.places[0].position)), number in again
        )
        for number, entries in sorted(rounds.items())
    )


def read_view(seat: Seat, published: int) -> SeatView:
    """The seat's match, with the rankings of the first `published` rounds."""
    topic = seat.match.topic
    return SeatView(
        pseudonym=seat.pseudonym,
        queries=tuple(topic.queries),
        description=topic.description or "",
        initial_document=topic.initial_document or "",
        max_terms=seat.match.competition.rules["max_terms"],
        history=_history(seat, published),
        first_round=seat.first_round,
        language=seat.match.competition.rules["language"],
    )


def read_desk(seat: Seat, clock: Clock) -> Desk:
    in_force, number = text_in_force(seat)
    draft = Draft.objects.filter(seat=seat).values_list("text", "version").first()
    return Desk(*(draft or (in_force, 0)), in_force, submitted=number == clock.round)

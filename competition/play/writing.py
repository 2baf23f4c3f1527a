"""Saving a draft and handing a text in."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from django.utils import timezone

from competition.models import Competition, Document, Draft, Round, Seat, Submission
from competition.play import jobs
from competition.play.locks import locked
from competition.play.marks import Marks
from competition.rules.copying import is_copy
from rankers.text import length_problem, normalise

MAX_DRAFT = 50_000
MAX_SUBMISSIONS = 1000
_GATHER_SECONDS = 0.2


class Outcome(StrEnum):
    SAVED = "saved"
    SUBMITTED = "submitted"
    CONFLICT = "conflict"
    TOO_LARGE = "too-large"
    REFUSED = "refused"
    COPY = "copy"
    LATE = "late"
    NOT_OPEN = "not-open"


@dataclass(frozen=True)
class Edit:
    """A text from an editor, with the version of the draft that it replaces.

    An open page also names itself and counts its saves. When the answer to a save is lost, the
    page's next save names a stale version, but replaces nothing except the page's own text.
    """

    text: str
    version: int
    editor: str = ""
    sequence: int = 0


@dataclass(frozen=True)
class Receipt:
    outcome: Outcome
    #: The draft as it is now stored.
    version: int
    text: str
    reason: str = ""


def save_draft(seat: Seat, edit: Edit) -> Receipt:
    if len(edit.text) > MAX_DRAFT:
        return Receipt(Outcome.TOO_LARGE, edit.version, "")
    text = normalise(edit.text)
    with locked(seat.match.competition_id) as competition:
        if competition.rules["live"]:
            _secure_timely_draft(competition, seat)
        draft = Draft.objects.filter(seat=seat).first() or Draft(seat=seat, text="")
        same_page = bool(edit.editor) and edit.editor == draft.editor
        if draft.version and text == draft.text:
            if same_page and edit.sequence > draft.sequence:
                Draft.objects.filter(seat=seat).update(sequence=edit.sequence)
        elif edit.sequence > draft.sequence if same_page else edit.version == draft.version:
            draft.text, draft.version = text, draft.version + 1
            draft.editor, draft.sequence = edit.editor, edit.sequence
            draft.saved_at = timezone.now()
            draft.save()
        else:
            return Receipt(Outcome.CONFLICT, draft.version, draft.text)
        return Receipt(Outcome.SAVED, draft.version, draft.text)


def submit(seat: Seat, round_number: int, edit: Edit, *, warned: bool = False) -> Receipt:
    """Save the draft, and hand it in for the named round and no other.

    A copy is handed in only once its writer has been warned that it will go last.
    """
    with locked(seat.match.competition_id) as competition:
        saved = save_draft(seat, edit)
        if saved.outcome != Outcome.SAVED:
            return saved
        round_ = competition.rounds.filter(number=round_number).first()
        outcome, reason = Outcome.SUBMITTED, None
        if round_ is None or round_.state == Round.State.SCHEDULED:
            outcome = Outcome.NOT_OPEN
        elif not takes_submissions(round_):
            outcome = Outcome.LATE
        elif not warned and copies_a_rival(seat, saved.text):
            outcome = Outcome.COPY
        elif reason := hand_in(seat, round_, saved.text):
            outcome = Outcome.REFUSED
        return Receipt(outcome, saved.version, saved.text, reason or "")


def takes_submissions(round_: Round) -> bool:
    """True until the deadline, whether or not a worker has closed the round."""
    in_time = round_.deadline is None or timezone.now() < round_.deadline
    return round_.state == Round.State.OPEN and in_time


def copies_a_rival(seat: Seat, text: str) -> bool:
    """Judged against the match's published texts, so the answer holds for the whole round."""
    own, rivals = [seat.match.topic.initial_document or ""], list[str]()
    originals = Document.objects.filter(seat__match=seat.match_id, copy=False, text__isnull=False)
    for slot, earlier in originals.values_list("seat__slot", "text"):
        (own if slot == seat.slot else rivals).append(earlier or "")
    return is_copy(text, rivals=rivals, own=own, rules=seat.match.competition.game_rules)


def text_in_force(seat: Seat) -> tuple[str, int]:
    """What is ranked if nothing more is done, and the round in which the seat handed it in."""
    latest = Submission.objects.filter(seat=seat).order_by("id")
    if found := latest.values_list("text", "round__number").last():
        return found
    initial = seat.match.topic.initial_document or ""
    before = Document.objects.filter(seat__match=seat.match_id, seat__slot=seat.slot)
    if seat.first_round == 1 or (last := before.order_by("round__number").last()) is None:
        return initial, 0
    marks = Marks.of(seat.match.competition_id)
    offends = last.seat_id != seat.pk and (
        last.copy or marks.on(seat.match_id, seat.slot, last.text)
    )
    return initial if offends else last.text or initial, 0


def hand_in_drafts(round_: Round, only: Seat | None = None) -> None:
    """In a live game, valid drafts that were saved in time count as submitted. Hold the lock."""
    if not round_.rules["live"]:
        return
    drafts = Draft.objects.filter(
        seat__in=Seat.objects.in_round(round_.number).filter(
            match__competition=round_.competition_id
        ),
        saved_at__lt=round_.deadline or timezone.now(),
        **({"seat": only} if only else {}),
    )
    for draft in drafts.select_related("seat__match__topic", "seat__match__competition"):
        if draft.text != text_in_force(draft.seat)[0] and not copies_a_rival(
            draft.seat, draft.text
        ):
            hand_in(draft.seat, round_, draft.text, draft.saved_at)


def _secure_timely_draft(competition: Competition, seat: Seat) -> None:
    """A save between the deadline and the closing must not replace the draft that was in time."""
    if round_ := competition.rounds.filter(
        state=Round.State.OPEN, deadline__lte=timezone.now()
    ).first():
        hand_in_drafts(round_, seat)


def hand_in(seat: Seat, round_: Round, text: str, at: datetime | None = None) -> str | None:
    """Record a normalised text, from a student or a bot, or say why not. Hold the lock."""
    if problem := length_problem(text, round_.rules["max_terms"]):
        return problem
    earlier = Submission.objects.filter(seat=seat, round=round_)
    if earlier.order_by("id").values_list("text", flat=True).last() == text:
        return None
    if earlier.count() >= MAX_SUBMISSIONS:
        return f"a round takes at most {MAX_SUBMISSIONS} submissions from one seat"
    Submission.objects.create(
        seat=seat,
        round=round_,
        text=text,
        copy=copies_a_rival(seat, text),
        received_at=at or timezone.now(),
    )
    jobs.enqueue(jobs.Task.SCORE, round_, delay=_GATHER_SECONDS)
    return None

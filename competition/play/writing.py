"""Saving a draft and handing a text in."""

from dataclasses import dataclass
from enum import StrEnum

from django.utils import timezone

from competition.models import Draft, Round, Seat, Submission
from competition.play import jobs
from competition.play.locks import locked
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
    with locked(seat.match.competition_id):
        draft = Draft.objects.filter(seat=seat).first() or Draft(seat=seat, text="")
        same_page = bool(edit.editor) and edit.editor == draft.editor
        if draft.version and text == draft.text:
            if same_page and edit.sequence > draft.sequence:
                Draft.objects.filter(seat=seat).update(sequence=edit.sequence)
        elif edit.sequence > draft.sequence if same_page else edit.version == draft.version:
            draft.text, draft.version = text, draft.version + 1
            draft.editor, draft.sequence = edit.editor, edit.sequence
            draft.save()
        else:
            return Receipt(Outcome.CONFLICT, draft.version, draft.text)
        return Receipt(Outcome.SAVED, draft.version, draft.text)


def submit(seat: Seat, round_number: int, edit: Edit) -> Receipt:
    """Save the draft, and hand it in for the named round and no other."""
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
        elif reason := hand_in(seat, round_, saved.text):
            outcome = Outcome.REFUSED
        return Receipt(outcome, saved.version, saved.text, reason or "")


def takes_submissions(round_: Round) -> bool:
    """True until the deadline, whether or not a worker has closed the round."""
    in_time = round_.deadline is None or timezone.now() < round_.deadline
    return round_.state == Round.State.OPEN and in_time


def hand_in(seat: Seat, round_: Round, text: str) -> str | None:
    """Record a normalised text, from a student or a bot, or say why not. Hold the lock."""
    if problem := length_problem(text, round_.rules["max_terms"]):
        return problem
    earlier = Submission.objects.filter(seat=seat, round=round_)
    if earlier.order_by("id").values_list("text", flat=True).last() == text:
        return None
    if earlier.count() >= MAX_SUBMISSIONS:
        return f"a round takes at most {MAX_SUBMISSIONS} submissions from one seat"
    Submission.objects.create(seat=seat, round=round_, text=text, received_at=timezone.now())
    jobs.enqueue(jobs.Task.SCORE, round_, delay=_GATHER_SECONDS)
    return None

"""The overview from which a competition is run."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse

from competition.admin.pages import back, download, show
from competition.models import Competition, Document, Job, Round, Seat
from competition.play import jobs
from competition.play.checking import insist, obstacles, request_check
from competition.play.exporting import read_record
from competition.play.publishing import replace_ranker
from competition.play.rounds import close_round, current_round, open_round
from competition.play.students import students_of

_ACTIONS = {
    "retry": jobs.retry,
    "check": request_check,
    "insist": insist,
    "replace-ranker": replace_ranker,
}


def _handed_in(round_: Round) -> dict[str, int]:
    seats = Seat.objects.filter(match__competition=round_.competition_id, publisher__kind="human")
    submitted = round_.submissions.filter(seat__publisher__kind="human").values("seat").distinct()
    return {"seats": seats.count(), "submitted": submitted.count()}


def overview(request: HttpRequest, competition: Competition) -> HttpResponse:
    if action := _ACTIONS.get(request.POST.get("action", "")):
        action(competition)
        return back(competition, "run")
    round_ = current_round(competition)
    waiting = round_ is not None and round_.state == Round.State.SCHEDULED
    failures = jobs.failures(competition).select_related("round", "seat__match", "seat__publisher")
    return show(
        request,
        competition,
        "status" if getattr(request, "htmx", False) else "run",
        round=round_,
        rounds=competition.rounds.count(),
        obstacles=obstacles(competition) if waiting else [],
        handed_in=_handed_in(round_) if round_ and not waiting else None,
        check=competition.check_result,
        checking=competition.jobs.filter(task=jobs.Task.CHECK, state__in=jobs.PENDING).first(),
        working=competition.jobs.filter(round=round_, state=Job.State.RUNNING) if round_ else [],
        bots_writing=competition.jobs.filter(task=jobs.Task.BOT, state__in=jobs.PENDING).count(),
        failures=failures.exclude(task=jobs.Task.BOT),
        bot_failures=failures.filter(task=jobs.Task.BOT).order_by("-round__number")[:20],
        other_ranker=round_
        and not waiting
        and competition.pinned_ranker not in ({}, round_.ranker),
        counts={
            "topics": competition.topics.count(),
            "students": students_of(competition).count(),
            "matches": competition.matches.count(),
            "documents": Document.objects.filter(round__competition=competition).count(),
        },
    )


def advance(request: HttpRequest, competition: Competition) -> HttpResponse:
    """Say what the next step will do, then do that step and no other."""
    round_ = current_round(competition)
    if round_ is None or round_.state == Round.State.CLOSED:
        return back(competition, "run")
    opening = round_.state == Round.State.SCHEDULED
    step = f"{'open' if opening else 'close'} {round_.number}"
    if request.method != "POST":
        following = competition.rounds.filter(number=round_.number + 1).first()
        context = {"round": round_, "step": step, "opening": opening, "following": following}
        return show(request, competition, "advance", "run", handed_in=_handed_in(round_), **context)
    if request.POST.get("step") != step:
        messages.warning(request, "The competition had already moved on, so nothing was changed.")
    else:
        (open_round if opening else close_round)(competition, round_.number)
    return back(competition, "run")


def export(request: HttpRequest, competition: Competition) -> HttpResponse:
    text = read_record(competition).to_json()
    return download(text, f"{competition.slug}.json", "application/json")

"""The list of a student's matches, the rankings, and the demo's own button."""

from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseForbidden
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from competition.models import Competition, Publisher, Seat
from competition.play.demo import advance_demo
from competition.play.seat_view import read_clock, read_desk, read_view
from competition.play.students import link
from competition.views.access import for_seat, for_student, seats
from competition.views.results import results_context
from rankers.errors import Problem


def frame(competition: Competition) -> dict[str, Any]:
    """What every page needs. Templates get plain values, never a row that holds a secret."""
    return {
        "title": competition.title,
        "slug": competition.slug,
        "demo": competition.origin == Competition.Origin.DEMO,
        "zone": competition.time_zone,
        "now": timezone.now(),
    }


@for_student
@require_safe
def matches(request: HttpRequest, student: Publisher) -> HttpResponse:
    clock = read_clock(student.competition)
    cards = [
        {
            "code": seat.code,
            "view": read_view(seat, clock.published),
            "desk": read_desk(seat, clock),
        }
        for seat in seats().filter(publisher=student).order_by("match__topic")
    ]
    context = frame(student.competition) | {"name": student.name, "clock": clock, "cards": cards}
    fragment = getattr(request, "htmx", False)
    return render(request, "student/overview.html" if fragment else "student/matches.html", context)


@for_seat
@require_safe
def results(request: HttpRequest, seat: Seat) -> HttpResponse:
    competition = seat.match.competition
    view = read_view(seat, read_clock(competition).published)
    context = results_context(view, request.GET.get("round", ""))
    return render(
        request, "student/results.html", frame(competition) | context | {"code": seat.code}
    )


@for_seat
@require_POST
def advance(request: HttpRequest, seat: Seat) -> HttpResponse:
    try:
        advance_demo(seat.publisher, int(request.POST.get("round", "")))
    except (Problem, ValueError):
        return HttpResponseForbidden("Only a demo's open round can be ended from a seat.")
    if getattr(request, "htmx", False):
        return HttpResponse(status=204, headers={"Rankoff-Outcome": "advanced"})
    return redirect(link(seat.publisher, ""))

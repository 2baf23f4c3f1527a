"""Every ranking, with all that students are not shown."""

from itertools import groupby

from django.core.paginator import Paginator
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse

from competition.admin.pages import show
from competition.models import Competition, Document, Placement, Round


def _positions(document: Document) -> list[int]:
    return [placement.position for placement in document.placements.all()]


def rankings(request: HttpRequest, competition: Competition) -> HttpResponse:
    rounds = list(competition.rounds.filter(state=Round.State.PUBLISHED))
    wanted = [r for r in rounds if str(r.number) == request.GET.get("round")]
    round_ = (wanted or rounds)[-1] if rounds else None
    page = Paginator(competition.matches.all(), 10).get_page(request.GET.get("page"))
    shown = Placement.objects.filter(ranking__number=1).order_by("query_index")
    documents = (
        Document.objects.filter(round=round_, seat__match__in=[match.pk for match in page])
        .select_related("seat__publisher", "seat__match__topic")
        .prefetch_related(Prefetch("placements", shown))
        .order_by("seat__match", "seat__slot")
    )
    matches = [
        (match, sorted(group, key=_positions))
        for match, group in groupby(documents, key=lambda document: document.seat.match)
    ]
    return show(
        request, competition, "rankings", rounds=rounds, round=round_, page=page, matches=matches
    )

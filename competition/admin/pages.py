"""What the pages of a competition share: their addresses, permissions, tabs and errors."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.http import content_disposition_header

from competition.models import Competition
from rankers.errors import Problem

_TABS = ("run", "change", "topics", "students", "bots", "ranker", "schedule", "rankings")
_LABELS = {"run": "Overview", "change": "Rules"}
_FOR_IMPORTED = {"run", "topics", "rankings", "export"}


@dataclass(frozen=True)
class Page:
    name: str
    view: Callable[..., HttpResponse]
    route: str = ""

    def __call__(self, request: HttpRequest, pk: int, **parts: Any) -> HttpResponse:
        competition = get_object_or_404(Competition, pk=pk)
        if not request.user.has_perm("competition.change_competition"):
            raise PermissionDenied
        if competition.imported and (self.name not in _FOR_IMPORTED or request.method == "POST"):
            raise Http404
        try:
            with timezone.override(competition.time_zone):
                return self.view(request, competition, **parts)
        except Problem as problem:
            messages.error(request, str(problem))
            return back(competition, self.name if self.name in _TABS and request.POST else "run")


def url(competition: Competition, name: str, *parts: Any) -> str:
    return reverse(f"admin:competition_competition_{name}", args=[competition.pk, *parts])


def back(competition: Competition, name: str) -> HttpResponse:
    return redirect(url(competition, name))


def frame(competition: Competition, tab: str) -> dict[str, Any]:
    names = [name for name in _TABS if not competition.imported or name in _FOR_IMPORTED]
    tabs = [
        (_LABELS.get(name, name.title()), url(competition, name), name == tab) for name in names
    ]
    return {"competition": competition, "tabs": tabs, "started": competition.started}


def show(
    request: HttpRequest, competition: Competition, template: str, tab: str = "", **context: Any
) -> HttpResponse:
    context |= admin.site.each_context(request) | frame(competition, tab or template)
    context |= {"title": competition.title, "base": url(competition, "run").removesuffix("run/")}
    return render(request, f"admin/competition/{template}.html", context)


def download(text: str, name: str, content_type: str) -> HttpResponse:
    """With its length given, a download that is cut short fails where one can see it."""
    disposition = content_disposition_header(True, name) or ""
    headers = {"Content-Disposition": disposition}
    return HttpResponse(text, content_type=f"{content_type}; charset=utf-8", headers=headers)

"""The list of competitions, and the form for a competition's name and rules."""

from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.contrib import admin
from django.db.models import Count, Model, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.utils.html import format_html

from competition.admin import components, rankings, running, schedule, students, topics
from competition.admin.pages import Page, back, frame, url
from competition.admin.settings_forms import add_fields, read_fields
from competition.models import Competition, Round
from competition.play.checking import request_check
from competition.play.editing import OPEN_RULES, change_rules
from competition.play.setup import complete
from competition.rules.settings import Rules
from rankers.bm25 import BM25

PAGES = (
    Page("run", running.overview),
    Page("advance", running.advance),
    Page("export", running.export),
    Page("topics", topics.topics),
    Page("topic", topics.topic, "topics/<int:topic_id>/"),
    Page("students", students.students),
    Page("links", students.links),
    Page("bots", components.bots),
    Page("ranker", components.ranker),
    Page("schedule", schedule.schedule),
    Page("rankings", rankings.rankings),
)
_OWN_FIELDS = ["title", "slug", "time_zone", "seed", "bot_wait"]


def _zones() -> list[tuple[str, str]]:
    return [(zone, zone) for zone in sorted(available_timezones() | {"UTC"})]


class CompetitionForm(forms.ModelForm):  # type: ignore[type-arg]
    time_zone = forms.ChoiceField(choices=_zones, initial="UTC", help_text="For the schedule.")

    class Meta:
        model = Competition
        fields = _OWN_FIELDS

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.rule_names = add_fields(self, Rules, self.instance.rules)
        if self.instance.pk and self.instance.started:
            for name in {"slug", "seed", *self.rule_names} - OPEN_RULES:
                self.fields[name].disabled = True

    def clean(self) -> None:
        super().clean()
        self.rules = read_fields(self, Rules)
        if self.rules and self.instance.pk:
            begun = self.instance.rounds.exclude(state=Round.State.SCHEDULED).count()
            if self.rules.rounds < begun:
                self.add_error("rounds", f"{begun} rounds have begun, so there cannot be fewer.")


class CompetitionAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    form = CompetitionForm
    change_form_template = "admin/competition/rules.html"
    list_display = ("overview", "slug", "progress", "origin")
    list_display_links = None
    ordering = ("-id",)
    actions = None
    prepopulated_fields = {"slug": ("title",)}  # noqa: RUF012
    fieldsets = (
        (None, {"fields": ("title", "slug", "time_zone")}),
        ("Rules", {"fields": tuple(Rules.model_fields)}),
        ("Advanced", {"fields": ("seed", "bot_wait"), "classes": ("collapse",)}),
    )

    def get_urls(self) -> list[URLPattern]:
        own = [
            path(
                f"<int:pk>/{page.route or page.name + '/'}",
                self.admin_site.admin_view(page.__call__),
                name=f"competition_competition_{page.name}",
            )
            for page in PAGES
        ]
        return own + super().get_urls()

    def get_queryset(self, request: HttpRequest) -> QuerySet[Competition]:
        return Competition.objects.annotate(
            total=Count("rounds"),
            begun=Count("rounds", filter=~Q(rounds__state=Round.State.SCHEDULED)),
            published=Count("rounds", filter=Q(rounds__state=Round.State.PUBLISHED)),
        )

    @admin.display(description="Competition", ordering="title")
    def overview(self, competition: Competition) -> str:
        return format_html('<a href="{}">{}</a>', url(competition, "run"), competition.title)

    def progress(self, row: Any) -> str:
        if row.published == row.total:
            return "Finished"
        return f"Round {row.begun} of {row.total}" if row.begun else "Not started"

    def get_form(
        self, request: HttpRequest, obj: Any = None, change: bool = False, **kw: Any
    ) -> Any:
        return super().get_form(request, obj, change, **{**kw, "fields": _OWN_FIELDS})

    def get_prepopulated_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return {} if obj else self.prepopulated_fields

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kw: Any) -> Any:
        competition = self.get_object(request, object_id)
        if competition and competition.imported:
            return back(competition, "run")
        extra = competition and frame(competition, "change") | {"title": competition.title}
        return super().change_view(request, object_id, extra_context=extra)

    def save_model(self, request: HttpRequest, obj: Competition, form: Any, change: bool) -> None:
        if change:
            obj.save(update_fields=_OWN_FIELDS)
            change_rules(obj, form.rules)
        else:
            obj.rules, obj.ranker = form.rules.dump(), BM25().dump()
            obj.save()
            complete(obj)
            request_check(obj)

    def response_add(self, request: HttpRequest, obj: Competition, *args: Any) -> HttpResponse:
        return back(obj, "topics")

    def response_change(self, request: HttpRequest, obj: Competition) -> HttpResponse:
        self.message_user(request, "The rules are saved.")
        return back(obj, "run")

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Counts, in place of Django's list of every row, which a term's record would swamp."""
        competition: Competition = objs[0]
        related: dict[str, QuerySet[Model]] = {
            "publishers": competition.publishers.all(),
            "matches, with all their texts and rankings": competition.matches.all(),
        }
        return [str(competition)], {name: rows.count() for name, rows in related.items()}, set(), []

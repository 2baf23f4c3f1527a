from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.text import slugify

from competition.admin.pages import back, show
from competition.admin.settings_forms import read_fields
from competition.models import Competition
from competition.play.editing import remove_topic, save_topics
from rankers.errors import Problem
from rankers.topics import Topic, built_in_topics


class TopicForm(forms.Form):
    queries = forms.CharField(
        widget=forms.Textarea({"rows": 2}),
        help_text="One a line. With several, each has a ranking of its own.",
    )
    description = forms.CharField(
        widget=forms.Textarea({"rows": 2}), required=False, help_text="What the searcher wants."
    )
    initial_document = forms.CharField(
        widget=forms.Textarea({"rows": 7}), help_text="The text from which every seat starts."
    )

    def __init__(self, *args: Any, competition: Competition, key: str = "", **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.competition, self.key = competition, key

    def save(self) -> bool:
        if not self.is_valid():
            return False
        queries = [line for line in self.cleaned_data["queries"].splitlines() if line.strip()]
        self.cleaned_data |= {"queries": queries, "id": self.key or self._free_key(queries[0])}
        try:
            if topic := read_fields(self, Topic):
                save_topics(self.competition, [topic])
        except Problem as problem:
            self.add_error("initial_document", str(problem))
        return not self.errors

    def _free_key(self, query: str) -> str:
        taken = set(self.competition.topics.values_list("key", flat=True))
        stem = slugify(query)[:30].strip("-") or "topic"
        numbered = (f"{stem}-{number}" for number in range(2, len(taken) + 3))
        return next(key for key in (stem, *numbered) if key not in taken)


def topics(request: HttpRequest, competition: Competition) -> HttpResponse:
    action = request.POST.get("action")
    form = TopicForm(request.POST if action == "write" else None, competition=competition)
    if action == "write" and form.save():
        messages.success(request, "The topic is added.")
        return back(competition, "topics")
    if action == "pick":
        count = 3 if request.POST.get("all_queries") else 1
        picked = [t for t in built_in_topics() if t.id in request.POST.getlist("topic")]
        save_topics(
            competition, [t.model_copy(update={"queries": t.queries[:count]}) for t in picked]
        )
        return back(competition, "topics")
    own = list(competition.topics.all())
    ready_made = [t for t in built_in_topics() if t.id not in {topic.key for topic in own}]
    return show(request, competition, "topics", topics=own, form=form, ready_made=ready_made)


def topic(request: HttpRequest, competition: Competition, topic_id: int) -> HttpResponse:
    row = get_object_or_404(competition.topics, pk=topic_id)
    if request.POST.get("action") == "remove":
        remove_topic(row)
        return back(competition, "topics")
    initial = row.plain().dump() | {"queries": "\n".join(row.queries)}
    form = TopicForm(request.POST or None, initial=initial, competition=competition, key=row.key)
    if form.save():
        return back(competition, "topics")
    return show(request, competition, "topic", "topics", form=form, topic=row)

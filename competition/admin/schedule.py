from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse

from competition.admin.pages import back, show
from competition.models import Competition, Round
from competition.play.schedule import set_schedule
from competition.records.competition_file import Times
from rankers.errors import Problem


class MomentField(forms.DateTimeField):
    """A wall-clock time in the competition's zone."""

    def __init__(self, label: str, **options: Any) -> None:
        attributes = {"type": "datetime-local", "step": "any", "aria-label": label}
        widget = forms.DateTimeInput(attributes, format="%Y-%m-%dT%H:%M:%S")
        super().__init__(required=False, widget=widget, show_hidden_initial=True, **options)

    def to_python(self, value: Any) -> Any:
        if isinstance(value, str) and value.strip() and ":" not in value:
            raise forms.ValidationError("Give a time of day as well as a date.")
        return super().to_python(value)


class ScheduleForm(forms.Form):
    def __init__(self, *args: Any, rounds: Sequence[Round], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.rounds = rounds
        for round_ in rounds:
            self.fields[f"opens_at_{round_.number}"] = MomentField(
                f"{round_} opens", initial=round_.opens_at
            )
            self.fields[f"deadline_{round_.number}"] = MomentField(
                f"{round_} deadline", initial=round_.deadline
            )

    def rows(self) -> list[tuple[Round, forms.BoundField, forms.BoundField]]:
        return [
            (r, self[f"opens_at_{r.number}"], self[f"deadline_{r.number}"]) for r in self.rounds
        ]

    def changes(self) -> list[Times]:
        """Only what the instructor changed: the site may have moved a deadline meanwhile."""
        changed = set(self.changed_data) & set(self.data)

        def value(round_: Round, name: str) -> Any:
            field = f"{name}_{round_.number}"
            return self.cleaned_data[field] if field in changed else getattr(round_, name)

        return [
            Times(round=r.number, opens_at=value(r, "opens_at"), deadline=value(r, "deadline"))
            for r in self.rounds
        ]


def schedule(request: HttpRequest, competition: Competition) -> HttpResponse:
    form = ScheduleForm(request.POST or None, rounds=list(competition.rounds.all()))
    if form.is_valid():
        try:
            set_schedule(competition, form.changes())
        except Problem as problem:
            form.add_error(None, str(problem))
        else:
            messages.success(request, "The schedule is saved.")
            return back(competition, "schedule")
    return show(request, competition, "schedule", form=form)

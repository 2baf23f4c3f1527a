"""Forms made from the typed settings of rules, rankers and agents, so nobody types JSON."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, ClassVar, Literal, TypeVar, get_args, get_origin

from django import forms
from pydantic import ValidationError
from pydantic.fields import FieldInfo

from agents.base import Agent
from agents.queries import QUERY_AGENTS, QueryAgent
from agents.registry import AGENTS
from competition.admin.confinement import confined
from rankers.base import Ranker
from rankers.errors import Problem
from rankers.model_files import UsesModel
from rankers.named import names
from rankers.registry import RANKERS
from rankers.settings import FOUND, MULTILINE, Registry, Settings

S = TypeVar("S", bound=Settings)
_NAMED: dict[type, tuple[Registry[Any], str]] = {
    Ranker: (RANKERS, "bm25, or dense:intfloat/e5-small-v2, or lm;mu=500"),
    Agent: (AGENTS, "mimic, or adaptive;strength=0.5"),
    QueryAgent: (QUERY_AGENTS, "yake, or yake;count=3"),
}


class NumbersField(forms.CharField):
    """Numbers or fractions, with commas between."""

    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, list | tuple):
            return value
        thirds = [Fraction(number).limit_denominator(12) for number in value]
        return ", ".join(
            str(f) if float(f) == n and f.denominator % 3 == 0 else f"{n:.15g}"
            for n, f in zip(value, thirds, strict=True)
        )

    def to_python(self, value: Any) -> Any:
        parts = str(self.prepare_value(value) or "").replace(",", " ").split()
        try:
            return [float(Fraction(part) if "/" in part else part) for part in parts]
        except (ValueError, ArithmeticError):
            raise forms.ValidationError("Give numbers, such as 1, 2/3, 0.5, 0.") from None


class TablesField(forms.CharField):
    """Lines such as "5: 1, 2/3, 0"."""

    widget = forms.Textarea({"rows": 2})

    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        return "\n".join(
            f"{key}: {NumbersField().prepare_value(row)}" for key, row in value.items()
        )

    def to_python(self, value: Any) -> Any:
        lines = [
            line.split(":")
            for line in str(self.prepare_value(value) or "").splitlines()
            if line.strip()
        ]
        if any(len(line) != 2 for line in lines):
            raise forms.ValidationError('Write each line like "5: 1, 2/3, 1/3, 0".')
        return {key.strip(): NumbersField().to_python(row) for key, row in lines}


class SpecsField(forms.CharField):
    """Rankers or agents, as one SPEC a line."""

    def __init__(self, named: type, *, many: bool, help_text: str, **options: Any) -> None:
        self.many, (self.registry, example) = many, _NAMED[named]
        widget = forms.Textarea({"rows": 3}) if many else forms.TextInput()
        help_text += " One a line." * many + f" Such as {example}." * (not options["initial"])
        super().__init__(widget=widget, help_text=help_text, **options)

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, list | tuple):
            return "\n".join(map(self.prepare_value, value))
        return self.registry.read(value).spec() if isinstance(value, dict) else value

    def to_python(self, value: Any) -> Any:
        text = str(self.prepare_value(value) or "").strip()
        return [line for line in text.splitlines() if line.strip()] if self.many else text


def _field(name: str, info: FieldInfo) -> forms.Field:
    options: dict[str, Any] = {
        "label": info.title or name.replace("_", " ").capitalize(),
        "help_text": info.description or "",
        "initial": None if info.is_required() else info.default,
        "required": False,
    }
    kind = info.annotation
    if get_origin(kind) is Literal:
        choices = [(choice, choice.replace("_", " ")) for choice in get_args(kind)]
        return forms.ChoiceField(choices=choices, **options)
    if named := next((base for base in _NAMED if names(kind, base)), None):
        return SpecsField(named, many=get_origin(kind) is tuple, **options)
    if get_origin(kind) is tuple and get_origin(item := get_args(kind)[0]) is Literal:
        choices = [(choice, choice) for choice in get_args(item)]
        return forms.MultipleChoiceField(
            choices=choices, widget=forms.CheckboxSelectMultiple, **options
        )
    if get_origin(kind) is tuple:
        return NumbersField(**options)
    if get_origin(kind) is dict:
        return TablesField(**options)
    if kind is bool:
        return forms.BooleanField(**options)
    if kind in (int, int | None, float):
        return (forms.FloatField if kind is float else forms.IntegerField)(**options)
    if info.json_schema_extra == MULTILINE:
        return forms.CharField(widget=forms.Textarea({"rows": 4}), **options)
    # An optional text is a prefix, and a prefix ends in a space that matters.
    return forms.CharField(strip=kind is str, **options)


def add_fields(
    form: forms.BaseForm, settings: type[Settings], values: Mapping[str, Any], prefix: str = ""
) -> list[str]:
    added = []
    for name, info in settings.model_fields.items():
        if name != "kind" and info.json_schema_extra != FOUND:
            field = form.fields[prefix + name] = _field(name, info)
            field.initial = values.get(name, field.initial)
            added.append(prefix + name)
    return added


def read_fields(form: forms.BaseForm, settings: type[S], prefix: str = "") -> S | None:
    """The settings, or None with each fault beside its field. An empty field means the default."""
    given = {name: form.cleaned_data.get(prefix + name) for name in settings.model_fields}
    values = {
        name: value.replace("\r\n", "\n") if isinstance(value, str) else value
        for name, value in given.items()
        if value not in (None, "", [], {})
    }
    for name, field in form.fields.items():  # But an empty list is a choice.
        listed = isinstance(field, forms.MultipleChoiceField) or getattr(field, "many", False)
        if listed and name.removeprefix(prefix) in given:
            values.setdefault(name.removeprefix(prefix), [])
    try:
        return settings.model_validate(values)
    except ValidationError as error:
        for found in error.errors():
            name = prefix + str(found["loc"][0]) if found["loc"] else ""
            message = found["msg"].removeprefix("Value error, ")
            form.add_error(
                name if name in form.fields else None, f"{message[0].upper()}{message[1:]}."
            )
        return None


class ComponentForm(forms.Form):
    """Choose a kind of ranker or agent, and fill in that kind's settings."""

    registry: ClassVar[Registry[Any]]
    kind = forms.ChoiceField(widget=forms.Select({"class": "kind"}))

    def __init__(self, *args: Any, user: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user
        kinds = self.registry.kinds
        labels = self.registry.summaries.items()
        self.fields["kind"].choices = [*self.fields["kind"].choices, *labels]  # type: ignore[attr-defined]
        self._names = {
            kind: add_fields(
                self, cls, self.initial if self.initial.get("kind") == kind else {}, f"{kind}_"
            )
            for kind, cls in kinds.items()
        }

    def groups(self) -> list[tuple[str, list[forms.BoundField]]]:
        return [(kind, [self[name] for name in own]) for kind, own in self._names.items()]

    def clean(self) -> None:
        kind = self.cleaned_data.get("kind")
        for other, own in self._names.items():
            for name in own if other != kind else ():
                self.errors.pop(name, None)
        if kind and (component := read_fields(self, self.registry.kinds[kind], f"{kind}_")):
            stored = {k: v for k, v in self.initial.items() if k != "per_match"}
            earlier = [self.registry.read(stored)] if stored.get("kind") == kind else []
            try:
                component = self.cleaned_data["component"] = confined(
                    component, self.user, *earlier
                )
                if isinstance(component, UsesModel):
                    component.local_files()
            except (Problem, OSError) as problem:
                self.add_error(
                    f"{kind}_model" if f"{kind}_model" in self.fields else None, str(problem)
                )

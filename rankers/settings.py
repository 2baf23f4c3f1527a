"""Flat, typed settings: one declaration serves the form, the file, the command and the export."""

import difflib
import json
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextvars import ContextVar
from functools import cached_property
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from rankers.errors import Problem
from rankers.files import MEGABYTE, decode, read_bytes

#: Marks for a field's `json_schema_extra`: filled in by `pinned()`, so left out of forms; and
#: shown as a text box.
FOUND: dict[str, Any] = {"found": True}
MULTILINE: dict[str, Any] = {"multiline": True}


def typed_path(text: str) -> Path:
    """A leading ~/ is the home folder. Any other ~ is part of a name."""
    return Path(text).expanduser() if text.startswith("~/") else Path(text)


def parse_spec(spec: str) -> dict[str, Any]:
    """`KIND[:MODEL][;SETTING=VALUE]...`. A value is JSON, or else plain text without a ";"."""
    head, *settings = re.findall(r'(?:"(?:\\.|[^"\\])*"|[^;])+', spec.strip()) or [""]
    kind, _, model = head.partition(":")
    data: dict[str, Any] = {"kind": kind.strip()} | ({"model": model.strip()} if model else {})
    for setting in filter(str.strip, settings):
        name, _, value = (part.strip() for part in setting.partition("="))
        try:
            data[name] = json.loads(value)
        except (ValueError, RecursionError):
            data[name] = value
    return data


def suggestion(word: str, known: Iterable[str]) -> str:
    known = sorted(known)
    nearest = difflib.get_close_matches(word.lower(), known, n=1)
    return f'Did you mean "{nearest[0]}"?' if nearest else f"Choose from: {', '.join(known)}."


def explain(error: ValidationError) -> str:
    """A validation error as a few plain lines. List items are counted from 1."""
    lines = []
    for found in error.errors()[:5]:
        place = " ".join(str(p + 1) if isinstance(p, int) else p for p in found["loc"])
        message = found["msg"].removeprefix("Value error, ")
        if found["type"] == "string_pattern_mismatch":
            message = f"{found['input']!r:.60} must be letters and digits, with hyphens for spaces"
        lines.append(f"{place}: {message}" if place else message)
    return "\n".join(lines)


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _no_unknown_key(cls, data: Any) -> Any:
        for key in data if isinstance(data, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f'unknown key "{key}". {suggestion(key, cls.model_fields)}')
        return data

    @classmethod
    def read(cls, data: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate(dict(data))
        except ValidationError as error:
            raise Problem(explain(error)) from error

    def dump(self) -> dict[str, Any]:
        return self.model_dump(mode="json")


class Component(Settings):
    """A ranker or an agent."""

    kind: str

    def _with_parts(self, change: Callable[["Component"], "Component"]) -> Self:
        """Apply a change to each component that this one names."""
        parts: dict[str, Any] = {}
        for name, value in self:
            if isinstance(value, Component):
                parts[name] = change(value)
            elif isinstance(value, tuple) and value and isinstance(value[0], Component):
                parts[name] = tuple(map(change, value))
        return self.model_copy(update=parts)

    def walk(self) -> Iterator["Component"]:
        """This one, and each that it names, at any depth."""
        yield self
        for _, value in self:
            for part in value if isinstance(value, tuple) else (value,):
                if isinstance(part, Component):
                    yield from part.walk()

    def relative_to(self, folder: Path) -> Self:
        """The same settings, with paths that hold from anywhere."""
        return self._with_parts(lambda part: part.relative_to(folder))

    def in_language(self, language: str) -> Self:
        """The same settings, for a course in that language."""
        own = {"language": language} if "language" in type(self).model_fields else {}
        return self._with_parts(lambda part: part.in_language(language)).model_copy(update=own)

    def pinned(self) -> Self:
        """Fetch and try what is needed; return settings that name exactly what was found."""
        return self._with_parts(lambda part: part.pinned())

    def spec(self) -> str:
        """On one line, with only what differs from the defaults."""
        fields = type(self).model_fields
        required = {name: value for name, value in self if fields[name].is_required()}
        usual = type(self).model_validate(required).dump() | dict.fromkeys(required)
        changed = {
            name: _briefly(getattr(self, name), value)
            for name, value in self.dump().items()
            if value != usual[name] and fields[name].json_schema_extra != FOUND
        }
        model = f":{changed.pop('model')}" if "model" in changed else ""
        settings = (f";{name}={json.dumps(value)}" for name, value in changed.items())
        return self.kind + model + "".join(settings)

    def __str__(self) -> str:
        return self.kind


def _briefly(value: Any, dumped: Any) -> Any:
    """A setting for a SPEC, in which a component is itself a SPEC."""
    if isinstance(value, tuple):
        return list(map(_briefly, value, dumped))
    return value.spec() if isinstance(value, Component) else dumped


C = TypeVar("C", bound=Component)
MAX_DEPTH = 5
_depth = ContextVar("depth", default=0)


class Registry(Generic[C]):
    """The kinds of one component: ours, and those that other packages add by entry point."""

    def __init__(self, noun: str, *built_in: type[C]) -> None:
        self.noun = noun
        self._built_in = built_in

    @cached_property
    def kinds(self) -> dict[str, type[C]]:
        added = [
            point.load() for point in entry_points(group=f"rankoff.{self.noun.replace(' ', '_')}s")
        ]
        return {cls.model_fields["kind"].default: cls for cls in (*self._built_in, *added)}

    @cached_property
    def summaries(self) -> dict[str, str]:
        """For each kind, the first line of its docstring."""
        return {kind: (cls.__doc__ or kind).splitlines()[0] for kind, cls in self.kinds.items()}

    def read(self, data: Mapping[str, Any]) -> C:
        kind = str(data.get("kind", "")).lower()
        if kind not in self.kinds:
            raise Problem(f'Unknown {self.noun} kind "{kind}". {suggestion(kind, self.kinds)}')
        if _depth.get() == MAX_DEPTH:
            raise Problem(f"Rankers can be nested at most {MAX_DEPTH} deep.")
        outside = _depth.set(_depth.get() + 1)
        try:
            return self.kinds[kind].read({**data, "kind": kind})
        except Problem as problem:
            raise Problem(f"{self.noun.capitalize()} {kind}: {problem}") from problem
        finally:
            _depth.reset(outside)

    def from_spec(self, spec: str) -> C:
        """Read a SPEC, or `@FILE` with all the settings in TOML or JSON."""
        if not spec.startswith("@"):
            return self.read(parse_spec(spec)).relative_to(Path.cwd())
        path = typed_path(spec[1:])
        try:
            text = decode(read_bytes(path, MEGABYTE))
            whole = json.loads(text) if text.lstrip().startswith("{") else tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            raise Problem(f"Cannot read the {self.noun} settings in {path}: {error}") from error
        section = whole.get(self.noun.replace(" ", "_"))
        return self.read(section if isinstance(section, dict) else whole).relative_to(path.parent)

"""Who changed what."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from competition.models import Competition, Event, Publisher

_actor: ContextVar[str] = ContextVar("actor", default="(the site)")


@contextmanager
def acting(name: str) -> Iterator[None]:
    token = _actor.set(name)
    try:
        yield
    finally:
        _actor.reset(token)


def note(
    competition: Competition,
    kind: str,
    *,
    student: Publisher | None = None,
    reason: str = "",
    intervention: bool = False,
    **details: Any,
) -> None:
    """An intervention's details are exported, so they must name nobody."""
    Event.objects.create(
        competition=competition,
        actor=_actor.get(),
        kind=kind,
        student=student,
        reason=reason,
        intervention=intervention,
        details=details,
    )

"""Every change to a game in play holds its competition's lock, and only then reads the clock."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import F

from competition.models import Competition
from rankers.errors import Problem


@contextmanager
def locked(competition: Competition | int) -> Iterator[Competition]:
    """A transaction with the competition as it now is. SQLite locks on BEGIN IMMEDIATE."""
    pk = competition if isinstance(competition, int) else competition.pk
    with transaction.atomic():
        yield Competition.objects.select_for_update().get(pk=pk)


@contextmanager
def before_start(competition: Competition, what: str) -> Iterator[Competition]:
    with locked(competition) as competition:
        if competition.started:
            raise Problem(f"The competition has started, so its {what} can no longer change.")
        yield competition


def tell_students(competition: Competition, *, rankings: bool = False) -> None:
    """Make open pages fetch anew. Call it only for what every student may know."""
    row = Competition.objects.filter(pk=competition.pk)
    row.update(revision=F("revision") + 1, edition=F("edition") + int(rankings))

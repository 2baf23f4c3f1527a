"""Students and their personal links."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import QuerySet

from competition.models import Competition, Publisher
from competition.models.setup import new_secret
from competition.records.roster import Student
from competition.records.tables import write_csv
from rankers.errors import Problem


def students_of(competition: Competition) -> QuerySet[Publisher]:
    return competition.publishers.filter(kind=Publisher.Kind.HUMAN).order_by("id")


@transaction.atomic
def enrol(competition: Competition, students: Iterable[Student]) -> int:
    """Add those who are not yet in the competition; return how many."""
    known = {
        identity
        for row in students_of(competition)
        for identity in Student(row.name, row.email, row.platform_ids).identities
    }
    new = [
        Publisher(
            competition=competition,
            name=student.name,
            email=student.email,
            platform_ids=student.ids,
            token=new_secret(),
        )
        for student in students
        if known.isdisjoint(student.identities)
    ]
    if new and competition.started:
        raise Problem("The competition has started, so its students are already seated.")
    return len(Publisher.objects.bulk_create(new))


def revoke_link(student: Publisher) -> None:
    """The link stops working, and every device that used it is signed out."""
    student.token = None
    student.save(update_fields=["token"])


def renew_link(student: Publisher) -> None:
    student.token = new_secret()
    student.save(update_fields=["token"])


def link(student: Publisher, address: str) -> str:
    return f"{address}/in/{student.token}/" if student.token else ""


def links_csv(competition: Competition, address: str) -> str:
    if competition.imported:
        raise Problem("An imported competition has no students to sign in.")
    rows = [(s.name, s.email, link(s, address)) for s in students_of(competition)]
    return write_csv([("name", "email", "link"), *rows])

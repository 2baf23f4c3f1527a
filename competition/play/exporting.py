"""From the database to a record."""

from collections import defaultdict
from typing import Any

from django.db.models import F

from competition.models import (
    Competition,
    Document,
    Mark,
    Placement,
    Publisher,
    Ranking,
    Round,
    Seat,
)
from competition.play.marks import Marks
from competition.play.students import students_of
from competition.records import privacy
from competition.records.record import FORMAT, Record

Rows = list[dict[str, Any]]


def _rounds_and_documents(competition: Competition) -> tuple[Rows, Rows]:
    """Published rounds never change, so no lock is needed while a game goes on."""
    published = competition.rounds.filter(state=Round.State.PUBLISHED)
    times = ("opened_at", "deadline", "closed_at", "published_at")
    rounds: dict[int, Any] = {
        row["number"]: {**row, "later_rankings": []}
        for row in published.values("number", *times, "rules", "ranker")
    }
    shown: dict[str, Rows] = defaultdict(list)
    rankings = {}
    for ranking in (
        Ranking.objects.filter(round__competition=competition, round__number__in=rounds)
        .order_by("number")
        .values("pk", "number", "round__number", "created_at", "rules", "ranker")
    ):
        rankings[ranking["pk"]] = placed = shown if ranking["number"] == 1 else defaultdict(list)
        if ranking["number"] > 1:
            later = {key: ranking[key] for key in ("created_at", "rules", "ranker")}
            rounds[ranking["round__number"]]["later_rankings"].append(
                later | {"placements": placed}
            )
    fields = ("query", "position", "score", "tied", "points", "penalties", "likeness")
    placements = Placement.objects.filter(ranking__in=rankings).order_by(
        "document__docno", "query_index"
    )
    for ranking_id, docno, *values in placements.values_list("ranking", "document__docno", *fields):
        rankings[ranking_id][docno].append(dict(zip(fields, values, strict=True)))

    marks, documents = Marks.of(competition.pk), []
    rows: Any = (
        Document.objects.filter(round__competition=competition, round__number__in=rounds)
        .order_by("round__number", "seat__match", "seat__slot")
        .values(
            *(
                "docno",
                "text",
                "carried_over",
                "points",
                "relevance",
                "stuffing",
                "quality",
                "flags",
            ),
            *("round__number", "seat__match", "seat__slot"),
            match=F("seat__match__key"),
            topic=F("seat__match__topic__key"),
            publisher=F("seat__publisher__key"),
        )
    )
    for row in rows:
        rulings = marks.on(row.pop("seat__match"), row.pop("seat__slot"), row["text"])
        row |= {"round": row.pop("round__number"), "withheld": row["text"] is None}
        row |= {"hidden": Mark.Kind.HIDDEN in rulings, "placements": shown[row["docno"]]}
        row |= row.pop("flags")
        documents.append(row)
    return list(rounds.values()), documents


def full_record(competition: Competition) -> Record:
    """With every text, whatever its author's consent. Its texts must not leave the site."""
    rounds, documents = _rounds_and_documents(competition)
    seated: dict[int, Rows] = defaultdict(list)
    for seat in (
        Seat.objects.filter(match__competition=competition)
        .order_by("id")
        .values("match", "publisher__key", "slot", "first_round", "last_round")
    ):
        row: dict[str, Any] = dict(seat)
        row["publisher"] = row.pop("publisher__key")
        seated[row.pop("match")].append(row)
    about_topics = ("queries", "description", "initial_document", "initial_judgments")
    return Record.model_validate(
        {
            "format": FORMAT,
            "competition": {
                "slug": competition.slug,
                "title": competition.title,
                "seed": competition.seed,
                "rules": competition.rules,
                "ranker": competition.pinned_ranker or competition.ranker,
            },
            "topics": [
                {"id": topic.key} | {name: getattr(topic, name) for name in about_topics}
                for topic in competition.topics.all()
            ],
            "publishers": [
                {"id": p.key, "kind": p.kind, "agent": p.agent, "guesses": p.guesses}
                | {"consent": p.consent if p.consent in Publisher.AGREED else None}
                for p in sorted(competition.publishers.exclude(key=""), key=lambda p: p.key)
            ],
            "matches": [
                {"id": key, "topic": topic, "seats": seated[pk]}
                | {"publishers": [seat["publisher"] for seat in seated[pk]]}
                for pk, key, topic in competition.matches.values_list("pk", "key", "topic__key")
            ],
            "rounds": rounds,
            "documents": documents,
            "interventions": list(
                competition.events.filter(intervention=True).values("at", "kind", "details")
            ),
        }
    )


def read_record(competition: Competition) -> Record:
    """The record as far as consent allows.

    Until grades are final every student counts as declining, since any gap would show who did.
    """
    record = full_record(competition)
    if competition.imported:
        return record
    students = list(students_of(competition))
    withheld = {
        student.key
        for student in students
        if competition.rules["ask_consent"]
        and not (competition.grades_final_at and student.consent in Publisher.AGREED)
    }
    privacy.withhold(
        record, withheld, dict(competition.matches.values_list("key", "erased_wording"))
    )
    privacy.flag_names(record, (s.name for s in students), (s.email for s in students))
    return record

"""From the database to a record."""

from collections import defaultdict

from django.db.models import F

from competition.models import Competition, Document, Placement, Round, Seat
from competition.records.record import FORMAT, Record


def read_record(competition: Competition) -> Record:
    """The published rounds. Those never change, so no lock is needed while a game goes on."""
    published = competition.rounds.filter(state=Round.State.PUBLISHED)
    times = ("opened_at", "deadline", "closed_at", "published_at")
    rounds = list(published.values("number", *times, "rules", "ranker"))
    last = rounds[-1]["number"] if rounds else 0

    placements = defaultdict(list)
    shown = Placement.objects.filter(ranking__round__competition=competition, ranking__number=1)
    for placement in shown.order_by("query_index").values(
        "document", "query", "position", "score", "tied", "points", "penalties"
    ):
        placements[placement["document"]].append(
            {k: v for k, v in placement.items() if k != "document"}
        )

    documents = Document.objects.filter(round__competition=competition, round__number__lte=last)
    rows = documents.order_by("round__number", "seat__match", "seat__slot").values(
        *("pk", "docno", "text", "carried_over", "points", "relevance", "stuffing", "quality"),
        number=F("round__number"),
        match=F("seat__match__key"),
        topic=F("seat__match__topic__key"),
        publisher=F("seat__publisher__key"),
    )
    seated = defaultdict(list)
    seats = Seat.objects.filter(match__competition=competition).order_by("slot")
    for match, publisher in seats.values_list("match", "publisher__key"):
        seated[match].append(publisher)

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
                {
                    "id": topic.key,
                    "queries": topic.queries,
                    "description": topic.description,
                    "initial_document": topic.initial_document,
                    "initial_judgments": topic.initial_judgments,
                }
                for topic in competition.topics.all()
            ],
            "publishers": [
                {"id": publisher.key, "kind": publisher.kind, "agent": publisher.agent}
                for publisher in sorted(competition.publishers.exclude(key=""), key=lambda p: p.key)
            ],
            "matches": [
                {"id": key, "topic": topic, "publishers": seated[pk]}
                for pk, key, topic in competition.matches.values_list("pk", "key", "topic__key")
            ],
            "rounds": rounds,
            "documents": [
                {key: value for key, value in row.items() if key not in ("pk", "number")}
                | {"round": row["number"], "withheld": row["text"] is None}
                | {"placements": placements[row["pk"]]}
                for row in rows
            ],
        }
    )

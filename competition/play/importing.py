"""From a record to the database, as a finished competition that can be browsed and studied."""

import re

from django.db import transaction

from competition.models import (
    Competition,
    Document,
    Match,
    Placement,
    Publisher,
    Ranking,
    Round,
    Seat,
    Topic,
)
from competition.play.setup import require_free
from competition.records.competition_file import SLUG
from competition.records.record import Record
from rankers.errors import Problem

_COPIED = {"docno", "text", "carried_over", "points", "relevance", "stuffing", "quality"}


@transaction.atomic
def import_record(record: Record, slug: str) -> Competition:
    if not re.fullmatch(SLUG, slug):
        raise Problem("A slug is up to 50 letters, digits, hyphens and underscores.")
    require_free(slug)
    about = record.competition
    competition = Competition.objects.create(
        slug=slug,
        title=about.title[:200] or slug,
        origin=Competition.Origin.IMPORTED,
        seed=about.seed,
        rules=about.rules,
        ranker=about.ranker,
    )
    topics = {
        t.id: Topic(competition=competition, key=t.id, **t.model_dump(exclude={"id"}))
        for t in record.topics
    }
    publishers = {
        p.id: Publisher(competition=competition, key=p.id, kind=p.kind, agent=p.agent)
        for p in record.publishers
    }
    matches = {
        m.id: Match(competition=competition, key=m.id, topic=topics[m.topic])
        for m in record.matches
    }
    seats = {
        (m.id, p): Seat(match=matches[m.id], publisher=publishers[p], slot=slot)
        for m in record.matches
        for slot, p in enumerate(m.publishers)
    }
    rounds = {
        r.number: Round(competition=competition, state=Round.State.PUBLISHED, **r.model_dump())
        for r in record.rounds
    }
    rankings = {
        number: Ranking(
            round=rounds[number], rules=rounds[number].rules, ranker=rounds[number].ranker
        )
        for number in {document.round for document in record.documents if document.placements}
    }
    documents, placements = [], []
    for d in record.documents:
        document = Document(
            round=rounds[d.round], seat=seats[d.match, d.publisher], **d.model_dump(include=_COPIED)
        )
        documents.append(document)
        placements += [
            Placement(ranking=rankings[d.round], document=document, query_index=i, **p.model_dump())
            for i, p in enumerate(d.placements)
        ]
    Topic.objects.bulk_create(topics.values())
    Publisher.objects.bulk_create(publishers.values())
    Match.objects.bulk_create(matches.values())
    Seat.objects.bulk_create(seats.values())
    Round.objects.bulk_create(rounds.values())
    Ranking.objects.bulk_create(rankings.values())
    Document.objects.bulk_create(documents)
    Placement.objects.bulk_create(placements)
    return competition

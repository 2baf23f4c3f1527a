"""Judges vote on texts without knowing who wrote them, when, or how they ranked."""

import hashlib
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache

from django.db.models import Count, Q

from competition.models import Competition, Document, Judge, Mark, Publisher, Round, Topic, Vote
from competition.models.setup import new_secret
from competition.play.audit import note
from competition.play.marks import Marks
from competition.play.turns import turns
from competition.records import record
from competition.records.votes import grades
from rankers.errors import Problem

MAX_JUDGES = 500


@dataclass(frozen=True)
class Exhibit:
    """All that a judge is shown."""

    digest: str
    queries: list[str]
    description: str
    text: str


class Votes:
    """A competition's votes by text. People's and models' are kept apart."""

    def __init__(self, competition: Competition) -> None:
        self._needed = competition.votes_per_text
        self.people: dict[str, list[record.Vote]] = defaultdict(list)
        self.models: dict[str, list[record.Vote]] = defaultdict(list)
        models = {judge.key for judge in competition.judges.all() if judge.model}
        rows = Vote.objects.filter(judge__competition=competition).order_by("judge")
        for digest, judge, relevant, verdict in rows.values_list(
            "digest", "judge__key", "relevant", "verdict"
        ):
            vote = record.Vote(judge=judge, relevant=relevant, verdict=verdict)
            (self.models if judge in models else self.people)[digest].append(vote)

    def __bool__(self) -> bool:
        return bool(self.people or self.models)

    def grades(self, votes: list[record.Vote]) -> dict[str, int]:
        return grades(votes) if len(votes) >= self._needed else {}

    def add_to(self, document: record.Document, digest: str) -> None:
        """A grade that was imported stands."""
        document.votes = document.votes + self.people.get(digest, [])
        document.model_labels = document.model_labels + self.models.get(digest, [])
        for name, grade in self.grades(document.votes).items():
            if getattr(document, name) is None:
                setattr(document, name, grade)


def invite(competition: Competition, names: list[str]) -> None:
    if competition.judges.count() + len(names) > MAX_JUDGES:
        raise Problem(f"A competition has at most {MAX_JUDGES} judges.")
    Judge.objects.bulk_create(
        Judge(competition=competition, name=name[:200], token=new_secret()) for name in names
    )
    note(competition, "judges invited", count=len(names))


def judge_link(judge: Judge, address: str) -> str:
    return f"{address}/in/judge/{judge.token}/"


def _declined(competition: Competition) -> tuple[int, ...]:
    """Before the grades are final, leaving these out would show who they are."""
    if not (competition.grades_final_at and competition.rules.get("ask_consent")):
        return ()
    students = competition.publishers.filter(kind=Publisher.Kind.HUMAN)
    return tuple(students.exclude(consent__in=Publisher.AGREED).values_list("pk", flat=True))


@lru_cache(maxsize=2)
def _sources(
    pk: int, declined: tuple[int, ...], *_state: object
) -> dict[str, tuple[int, int | str]]:
    """For each distinct text: its topic, and a document that holds it or else the text itself."""
    marks, keys = Marks.of(pk), dict(Topic.objects.filter(competition=pk).values_list("pk", "key"))
    found: dict[str, tuple[int, int | str]] = {}
    documents = Document.objects.filter(round__competition=pk, text__isnull=False)
    rows = documents.exclude(seat__publisher__in=declined).values_list(
        "pk", "seat__match__topic", "seat__match", "seat__slot", "text", "flags"
    )
    for document, topic, match, slot, text, flags in rows.iterator():
        if Mark.Kind.HIDDEN not in marks.on(match, slot, text) and not flags.get("hidden"):
            found[Vote.digest_of(keys[topic], text or "")] = topic, document
    if held := Round.objects.filter(competition=pk, state=Round.State.CLOSED).first():
        topics = dict(held.competition.matches.values_list("pk", "topic"))
        for turn in turns(held):
            if Mark.Kind.HIDDEN not in marks.on(turn.match_id, turn.slot, turn.text):
                topic = topics[turn.match_id]
                found.setdefault(Vote.digest_of(keys[topic], turn.text), (topic, turn.text))
    return found


def sources(competition: Competition) -> dict[str, tuple[int, int | str]]:
    """The texts of published rounds, and of one that has closed, so that votes can count in it."""
    closed = competition.rounds.filter(state=Round.State.CLOSED)
    changing = closed.aggregate(n=Count("submissions"))["n"], competition.events.count()
    state = competition.secret, competition.revision, changing
    return _sources(competition.pk, _declined(competition), *state)


def exhibit(competition: Competition, digest: str) -> Exhibit | None:
    if (source := sources(competition).get(digest)) is None:
        return None
    topic, where = Topic.objects.get(pk=source[0]), source[1]
    text = where if isinstance(where, str) else Document.objects.get(pk=where).text
    return Exhibit(digest, topic.queries, topic.description or "", text or "")


def people_votes(competition: Competition) -> Counter[str]:
    people = Q(judge__competition=competition, judge__model__isnull=True)
    return Counter(Vote.objects.filter(people).values_list("digest", flat=True))


def waiting_for(judge: Judge) -> list[str]:
    """Texts that still lack votes, topic by topic, in an order that is the judge's own."""
    competition = judge.competition
    counts, done = people_votes(competition), set(judge.votes.values_list("digest", flat=True))

    def shuffled(value: object) -> bytes:
        return hashlib.blake2b(f"{competition.secret} {judge.key} {value}".encode()).digest()

    wanted = [
        (topic, digest)
        for digest, (topic, _) in sources(competition).items()
        if digest not in done and (judge.model or counts[digest] < competition.votes_per_text)
    ]
    topics = {topic: shuffled(topic) for topic in {topic for topic, _ in wanted}}
    wanted.sort(key=lambda pair: (topics[pair[0]], shuffled(pair[1])))
    return [digest for _, digest in wanted]


def vote(judge: Judge, digest: str, *, relevant: bool, verdict: str) -> None:
    if digest in sources(judge.competition):
        values = {"relevant": relevant, "verdict": verdict}
        Vote.objects.update_or_create(judge=judge, digest=digest, defaults=values)

"""The layout in which ranking competitions are published: a trectext file and files of values."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from competition.records import record
from rankers.errors import Problem
from rankers.files import MEGABYTE, decode, read_bytes
from rankers.topics import Topic

MAX_BYTES = 500 * MEGABYTE
_SUFFIXES = {
    "relevance": (".rel", ".rels", ".relevance", ".qrel", ".qrels"),
    "stuffing": (".ks", ".stuffing"),
    "quality": (".quality", ".qual"),
    "position": (".position", ".positions", ".pos"),
}
_DOCNO = re.compile(r"[A-Za-z]+-(\d{1,6})-([^-\s]+)-(\S+)")
_DOCUMENT = re.compile(r"<DOCNO>([^<]*)</DOCNO>\s*<TEXT>(.*)</TEXT>\s*</DOC>\s*", re.S | re.I)


class Docno(NamedTuple):
    round: int
    match: str
    author: str

    @classmethod
    def read(cls, docno: str) -> "Docno | None":
        found = _DOCNO.fullmatch(docno)
        return cls(int(found[1]), found[2], found[3]) if found else None

    @property
    def topic(self) -> str:
        """An underscore tells apart the matches on one topic."""
        return self.match.split("_")[0]

    def loosely(self) -> "Docno":
        """Files of one dataset differ in a DOCNO's prefix and padding."""
        return Docno(self.round, unpadded(self.match), unpadded(self.author))


@dataclass
class Dataset:
    record: record.Record
    notes: list[str] = field(default_factory=list)


def unpadded(key: str) -> str:
    return re.sub(r"(?<![^_])0+(?=\d)", "", key)


def read_trectext(text: str, name: str) -> Iterator[tuple[str, str]]:
    """Each DOCNO with its text. The format is not XML: a text may hold a raw & or <."""
    for place, block in enumerate(re.split(r"(?i)<DOC>\s*(?=<DOCNO>)", text)):
        if found := _DOCUMENT.fullmatch(block):
            if re.search(r"(?i)</TEXT>\s*</DOC>\s*<DOC", found[2]):
                raise Problem(f"{name}: the document after {found[1]} has no DOCNO.")
            yield found[1].strip(), found[2].strip()
        elif place or "<" in block:
            raise Problem(f"{name}: document {place or 1} is cut short or lacks DOCNO or TEXT.")


def _values(path: Path) -> Iterator[tuple[Docno, int]]:
    """Lines of `topic 0 docno value` or `docno value`."""
    for number, line in enumerate(decode(read_bytes(path, MAX_BYTES)).split("\n"), 1):
        if not (cells := line.split()):
            continue
        docno = Docno.read(cells[-2]) if len(cells) in (2, 4) else None
        if docno is None or not re.fullmatch(r"-?\d{1,9}(\.0+)?", cells[-1]):
            raise Problem(f'{path.name}, line {number}: expected "topic 0 docno whole-number".')
        yield docno.loosely(), int(float(cells[-1]))


def _publisher(author: str) -> record.Publisher:
    if author.upper().startswith("DUMMY"):
        return record.Publisher(id=author, kind="bot", agent={"kind": "planted"})
    if re.fullmatch(r"(?i)bot([_-].*|\d*)", author):
        return record.Publisher(id=author, kind="bot", agent={})
    return record.Publisher(id=author, kind="human")


def _texts(files: Sequence[Path]) -> dict[Docno, tuple[str, Docno, str]]:
    texts: dict[Docno, tuple[str, Docno, str]] = {}
    for path in files:
        for name, text in read_trectext(decode(read_bytes(path, MAX_BYTES)), path.name):
            if (docno := Docno.read(name)) is None or len(name) > 200:
                raise Problem(f'{path.name}: "{name[:80]}" is not like ROUND-01-002-13.')
            if texts.setdefault(docno.loosely(), (name, docno, text))[2] != text:
                raise Problem(f"{path.name}: {name} appears twice, with different texts.")
    return texts


def read_folder(folder: Path, known_topics: Sequence[Topic]) -> Dataset:
    files = sorted(path for path in folder.iterdir() if path.is_file() and path.name[0] != ".")
    trectexts = [path for path in files if path.suffix.lower() == ".trectext"]
    if not (texts := _texts(trectexts)):
        raise Problem(f"{folder} has no .trectext file with documents in it.")
    notes = []
    values: dict[Docno, dict[str, int]] = defaultdict(dict)
    for path in (path for path in files if path not in trectexts):
        kind = next((k for k, ends in _SUFFIXES.items() if path.suffix.lower() in ends), None)
        if kind is None:
            notes.append(f"{path.name}: not read")
            continue
        lines = list(_values(path))
        for docno, value in lines:
            if values[docno].setdefault(kind, value) != value or (kind == "position" and value < 1):
                raise Problem(
                    f"{path.name}: {'-'.join(map(str, docno))} has a bad or second value."
                )
        matched = sum(docno in texts for docno, _ in lines)
        strays = f", {len(lines) - matched} for no document" if matched < len(lines) else ""
        notes.append(f"{path.name}: {matched} {kind} values{strays}")

    known = {unpadded(topic.id): topic for topic in known_topics}
    topics: dict[str, record.Topic] = {}
    matches: dict[str, record.Match] = {}
    publishers: dict[str, record.Publisher] = {}
    documents = []
    for key, (name, docno, text) in sorted(texts.items(), key=lambda item: item[1][1]):
        if (topic := topics.get(key.topic)) is None:
            topic = topics[key.topic] = record.Topic(id=docno.topic)
            if source := known.get(key.topic):
                topic.queries, topic.description = list(source.queries), source.description or None
        judgments = values[key]
        position = judgments.pop("position", None)
        if docno.round == 0:
            if topic.initial_document not in (None, text):
                raise Problem(f"Topic {topic.id} has two different initial documents.")
            topic.initial_document = text
            topic.initial_judgments = record.InitialJudgments(docno=name, **judgments)
            continue
        publisher = publishers.setdefault(key.author, _publisher(docno.author))
        match = matches.setdefault(
            key.match, record.Match(id=docno.match, topic=topic.id, publishers=[])
        )
        if publisher.id not in match.publishers:
            match.seats.append(record.Seat(publisher=publisher.id, slot=len(match.publishers)))
            match.publishers.append(publisher.id)
        query = topic.queries[0] if topic.queries else None
        documents.append(
            record.Document.model_validate(
                {"docno": name, "round": docno.round, "match": match.id, "topic": topic.id}
                | {"publisher": publisher.id, "text": text, **judgments}
                | {"placements": [{"query": query, "position": position}] if position else []}
            )
        )
    if missing := [topic.id for topic in topics.values() if not topic.queries]:
        notes.append(f"{len(missing)} topics have no query (--topics): {', '.join(missing[:10])}")
    return Dataset(
        record.Record(
            format=record.FORMAT,
            competition=record.Competition(slug=folder.name, title=folder.resolve().name),
            topics=list(topics.values()),
            publishers=list(publishers.values()),
            matches=list(matches.values()),
            rounds=[record.Round(number=n) for n in sorted({d.round for d in documents})],
            documents=documents,
        ),
        notes,
    )

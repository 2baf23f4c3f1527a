"""Open a recorded competition, whichever way it is stored."""

from collections.abc import Sequence
from pathlib import Path

from competition.records.record import Record
from competition.records.topic_files import read_topics
from competition.records.trec import MAX_BYTES, Dataset, read_folder
from rankers.errors import Problem
from rankers.files import decode, read_bytes
from rankers.topics import Topic


def _topics(paths: Sequence[Path]) -> list[Topic]:
    topics = []
    for path in paths:
        for file in sorted(path.glob("*.xml")) if path.is_dir() else [path]:
            try:
                topics += read_topics(read_bytes(file, MAX_BYTES))
            except Problem as problem:
                raise Problem(f"{file.name}: {problem}") from problem
    return topics


def read_dataset(path: Path, topic_files: Sequence[Path] = ()) -> Dataset:
    """A folder in the TREC layout, with its queries from `topic_files`, or a JSON export."""
    if path.is_dir():
        return read_folder(path, _topics(topic_files))
    if path.suffix.lower() == ".trectext":
        raise Problem(f"Name the folder that holds {path.name}, so that its judgments come too.")
    if topic_files:
        raise Problem("An export holds its own topics. Leave out --topics.")
    return Dataset(Record.from_json(decode(read_bytes(path, MAX_BYTES))))

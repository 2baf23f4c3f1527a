from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from competition.management.base import RankoffCommand
from competition.play.importing import import_record
from competition.records.datasets import read_dataset


class Command(RankoffCommand):
    help = "Load a JSON export, or a folder in the published TREC layout."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="PATH")
        parser.add_argument("--slug", required=True)
        parser.add_argument(
            "--topics",
            type=Path,
            nargs="+",
            action="extend",
            default=[],
            metavar="FILE",
            help="The queries: TREC topics, a table, or a folder of XML files.",
        )

    def handle(self, *args: Any, path: Path, slug: str, topics: list[Path], **options: Any) -> None:
        dataset = read_dataset(path, topics)
        record = dataset.record
        import_record(record, slug)
        initial = sum(topic.initial_document is not None for topic in record.topics)
        bots = sum(publisher.kind == "bot" for publisher in record.publishers)
        self.stdout.write(
            f'Imported "{slug}": {initial + len(record.documents)} documents, {initial} initial '
            f"and {len(record.documents)} from {len(record.rounds)} rounds of "
            f"{len(record.matches)} matches, by {len(record.publishers) - bots} students and "
            f"{bots} bots."
        )
        for note in dataset.notes:
            self.stdout.write(f"  {note}")

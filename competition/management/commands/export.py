import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from competition.management.base import RankoffCommand
from competition.play.exporting import read_record
from competition.play.setup import find
from competition.records.record import schema
from rankers.files import write_whole


class Command(RankoffCommand):
    help = "Write a competition's record."

    def add_arguments(self, parser: ArgumentParser) -> None:
        what = parser.add_mutually_exclusive_group(required=True)
        what.add_argument("slug", nargs="?", metavar="SLUG")
        what.add_argument("--schema", action="store_true", help="Write the JSON Schema instead.")
        parser.add_argument("--format", choices=["json"], default="json")
        parser.add_argument("--output", type=Path, metavar="PATH")

    def handle(self, *args: Any, slug: str | None, output: Path | None, **options: Any) -> None:
        text = read_record(find(slug)).to_json() if slug else json.dumps(schema(), indent=1) + "\n"
        if output:
            write_whole(output, text)
        else:
            self.stdout.write(text)

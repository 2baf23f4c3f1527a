import json
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from competition.management.base import RankoffCommand
from competition.play.exporting import stream_record
from competition.play.setup import find
from competition.records.exports import MAIN_FILES, write_export, write_file
from competition.records.record import schema
from rankers.files import write_whole


class Command(RankoffCommand):
    help = "Write a competition's record."

    def add_arguments(self, parser: ArgumentParser) -> None:
        what = parser.add_mutually_exclusive_group(required=True)
        what.add_argument("slug", nargs="?", metavar="SLUG")
        what.add_argument("--schema", action="store_true", help="Write the JSON Schema instead.")
        parser.add_argument("--format", choices=list(MAIN_FILES), default="json")
        parser.add_argument(
            "--output",
            type=Path,
            metavar="PATH",
            help="A file; for trec and csv, a folder or a .zip.",
        )

    def handle(self, *args: Any, slug: str | None, output: Path | None, **options: Any) -> None:
        form = options["format"]
        if slug is None:
            text = json.dumps(schema(), indent=1) + "\n"
            write_whole(output, text) if output else self.stdout.write(text)
        elif output:
            write_export(*stream_record(find(slug)), form, output)
        else:
            write_file(*stream_record(find(slug)), form, sys.stdout.buffer, zipped=False)
            if form != "json":
                self.stderr.write(f"That is {MAIN_FILES[form]} alone. --output gives every file.")

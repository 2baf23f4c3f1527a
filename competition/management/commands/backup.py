from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils import timezone

from competition.management.base import RankoffCommand
from competition.site.backups import back_up


class Command(RankoffCommand):
    help = "Write the whole site to one file, and print its path. The site may be running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "path",
            type=Path,
            nargs="?",
            default=Path(),
            metavar="PATH",
            help="A new file, or a folder.",
        )

    def handle(self, *args: Any, path: Path, **options: Any) -> None:
        if path.is_dir():
            path /= f"rankoff-{timezone.now():%Y-%m-%d-%H%M%S}.sqlite3"
        back_up(path)
        self.stdout.write(str(path))

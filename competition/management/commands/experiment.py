import json
from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from agents.registry import AGENTS
from competition.management.base import RankoffCommand
from competition.models import DatabaseStore
from competition.play.exporting import read_record
from competition.play.setup import find
from competition.research.promotion import promotion
from rankers.registry import RANKERS

_AGENTS = ("lexical", "semantic")
_RANKERS = ("bm25", "tfidf", "dense:intfloat/e5-small-v2")


class Command(RankoffCommand):
    help = "promotion: how far each agent lifts a recorded text under each ranker."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", choices=["promotion"])
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("--agent", action="append", metavar="SPEC", help=f"Default: {_AGENTS}")
        parser.add_argument(
            "--ranker", action="append", metavar="SPEC", help=f"Default: {_RANKERS}"
        )
        parser.add_argument("--tune", action="store_true", help="Add rows with tuned settings.")
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, slug: str, tune: bool, **options: Any) -> None:
        agents = [AGENTS.from_spec(spec) for spec in options["agent"] or _AGENTS]
        rankers = [RANKERS.from_spec(spec) for spec in options["ranker"] or _RANKERS]
        rows = promotion(read_record(find(slug)), agents, rankers, tune=tune, store=DatabaseStore())
        if options["json"]:
            self.stdout.write(json.dumps({"rows": [asdict(row) for row in rows]}, indent=1))
            return
        width = max(len(row.agent) for row in rows)
        for row in rows:
            if row.agent == "students":
                self.stdout.write(f"\n{row.ranker}, {row.cases} cases")
                self.stdout.write(f"{'':{width}}  promotion  95% interval    changed  stopped")
            figures = f"{row.promotion:9.3f}  {row.low:5.2f} to {row.high:5.2f}"
            self.stdout.write(
                f"{row.agent:{width}}  {figures}  {row.changed:7.0%}  {row.stopped:7.0%}"
            )

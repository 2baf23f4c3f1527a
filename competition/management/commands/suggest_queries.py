from argparse import ArgumentParser
from typing import Any

from agents.queries import QUERY_AGENTS
from competition.management.base import RankoffCommand


class Command(RankoffCommand):
    help = "Print queries for a topic's description, one a line."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("description", metavar="DESCRIPTION")
        parser.add_argument("--agent", default="yake", metavar="SPEC")
        parser.add_argument("--seed", type=int, default=0)

    def handle(self, *args: Any, description: str, agent: str, seed: int, **options: Any) -> None:
        self.stdout.write(
            "\n".join(QUERY_AGENTS.from_spec(agent).pinned().queries(description, seed))
        )

"""The log: one line for each event, which never holds a sign-in link."""

import logging
import re


class Formatter(logging.Formatter):
    role = "rankoff"

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(role)s[%(process)d] %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        record.role = self.role
        return re.sub(r"/in/\S+", "/in/(link)", super().format(record))


def tell_events(role: str) -> None:
    """A server's processes also log what happens in each game. A command does not."""
    Formatter.role = role
    logging.getLogger("competition").setLevel(logging.INFO)

"""The baseline of Nachimovsky et al. (2025): a publisher who never changes the text."""

from random import Random
from typing import Literal

from agents.base import Agent
from agents.view import SeatView


class Static(Agent):
    """Static: keeps the initial document, like a student who never plays."""

    kind: Literal["static"] = "static"

    def write(self, view: SeatView, random: Random) -> str:
        return view.last_text

"""From scores to positions and points."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import fmean

from competition.rules.settings import Rules


@dataclass(frozen=True)
class Standing:
    position: int
    score: float
    points: float
    tied: bool


def tie_break(seed: int, match: str, round_number: int, slot: int) -> bytes:
    """Orders tied seats for display. Slots are dealt in secret, so this favours no publisher."""
    return hashlib.sha256(f"{seed} {match} {round_number} {slot}".encode()).digest()


def order(
    scores: Sequence[float], *, rules: Rules, seed: int, match: str, round_number: int
) -> list[Standing]:
    """Each seat's standing for one query. Tied seats share the mean of their positions' points."""
    slots = sorted(
        range(len(scores)), key=lambda s: (-scores[s], tie_break(seed, match, round_number, s))
    )
    standings = {}
    for score, group in groupby(enumerate(slots, 1), key=lambda placed: scores[placed[1]]):
        tie = list(group)
        points = fmean(rules.points_for(position) for position, _ in tie)
        for position, slot in tie:
            standings[slot] = Standing(position, score, points, tied=len(tie) > 1)
    return [standings[slot] for slot in range(len(scores))]

"""Who plays whom, on which topic. Students and topics are numbered from 0."""

import math
from collections import Counter
from dataclasses import dataclass, field
from random import Random

_TRIES = 8


@dataclass
class Table:
    """The students of one match."""

    topic: int
    students: list[int] = field(default_factory=list)


def _split(students: int, places: int, met: list[Counter[int]], random: Random) -> list[list[int]]:
    """Split the class into even groups, keeping apart those who have met."""
    groups: list[list[int]] = [[] for _ in range(math.ceil(students / places))]
    smallest: list[list[int]] = []
    for student in random.sample(range(students), students):
        smallest = smallest or random.sample(groups, len(groups))
        near = range(max(len(smallest) - 50, 0), len(smallest))
        best = near[0]
        for index in near:
            cost = sum(met[student][other] ** 2 for other in smallest[index])
            if cost < sum(met[student][other] ** 2 for other in smallest[best]) or cost == 0:
                best = index
            if cost == 0:
                break
        smallest.pop(best).append(student)
    return groups


def seat_students(
    *, students: int, topics: int, places: int, matches_each: int, random: Random
) -> list[Table]:
    """Matches of at most `places` students. Needs at least `matches_each` topics.

    The class is split once for each match that a student plays. Each split has topics of its own,
    so nobody gets a topic twice.
    """
    met: list[Counter[int]] = [Counter() for _ in range(students)]

    def repeats(groups: list[list[int]]) -> int:
        return sum(met[a][b] ** 2 for group in groups for a in group for b in group if a != b)

    tables = []
    for layer in range(matches_each):
        groups = _split(students, places, met, random)
        for _ in range(_TRIES):
            if repeats(groups):
                groups = min(groups, _split(students, places, met, random), key=repeats)
        own_topics = range(layer, topics, matches_each)
        for index, group in enumerate(groups):
            tables.append(Table(own_topics[index % len(own_topics)], group))
            for student in group:
                met[student].update(other for other in group if other != student)
    return sorted(tables, key=lambda table: table.topic)

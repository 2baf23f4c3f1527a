"""Small edits of the kind that students make, shared by the agents."""

from collections.abc import Sequence
from random import Random

from agents.view import SeatView
from rankers.analysis import analyser, sentences
from rankers.text import length_problem


def query_share(text: str, queries: Sequence[str]) -> float:
    """The share of a text's words that are in a query."""
    analysis = analyser("snowball")
    wanted = {stem for query in queries for stem in analysis.query_stems(query)}
    stems = analysis.stems(text)
    return sum(stem in wanted for stem in stems) / max(len(stems), 1)


def lay_out(parts: Sequence[str], random: Random, *, broken: bool) -> str:
    """Join sentences as one block, or with a line break here and there."""
    gaps = range(1, len(parts))
    breaks = random.sample(gaps, min(random.randint(1, 3), len(gaps))) if broken else []
    line_end = random.choice(["\n", "\n", "\n\n"])
    return "".join(
        (line_end if index in breaks else " " if index else "") + part.strip()
        for index, part in enumerate(parts)
    )


def opening(view: SeatView, random: Random) -> str:
    """A first-round text, with no ranking to learn from: work the query in, and tighten.

    It uses no stock phrase, since students who compared matches would spot one.
    """
    parts = [part.strip() for part in sentences(view.last_text)]
    query = random.choice(view.queries)
    if len(parts) > 2 and random.random() < 0.4:
        best = max(parts, key=lambda part: query_share(part, view.queries))
        parts.remove(best)
        parts.insert(random.randrange(2), best)
    broken = random.random() < 0.5
    heading = random.choice([query.capitalize(), query.capitalize(), query.title(), query])
    heading += random.choice(["", ":", "?"] if broken else [":", ".", " -", "?"])
    cuts = random.choice([0, 1, 1, 2]) if len(parts) > 4 else 0
    while parts:
        text = heading + ("\n" if broken else " ") + lay_out(parts, random, broken=broken)
        if cuts <= 0 and not length_problem(text, view.max_terms):
            return text
        cuts -= 1
        later = random.sample(parts[1:], len(parts) - 1) or parts
        parts.remove(min(later, key=lambda part: query_share(part, view.queries)))
    return view.last_text

"""A seat's view, arranged as a page of search results."""

from dataclasses import dataclass
from typing import Any

from agents.view import Entry, Place, SeatView
from competition.rules.changes import Changes, changes


@dataclass(frozen=True)
class Result:
    entry: Entry
    place: Place
    #: Positions gained since the round before. None in round 1.
    move: int | None
    #: None where either text is not shown.
    changes: Changes | None


def _ranking(view: SeatView, index: int, query: int) -> list[Result]:
    before = {e.pseudonym: e for e in view.history[index - 1].entries} if index else {}
    results = []
    for entry in view.history[index].entries:
        place, earlier = entry.places[query], before.get(entry.pseudonym)
        move = earlier.places[query].rank - place.rank if earlier else None
        old_text = earlier.text if earlier else view.initial_document
        results.append(
            Result(
                entry,
                place,
                move,
                changes(old_text, entry.text) if old_text and entry.text else None,
            )
        )
    return sorted(results, key=lambda result: result.place.position)


def results_context(view: SeatView, wanted: str) -> dict[str, Any]:
    """The wanted round's rankings, or else the newest round's."""
    context: dict[str, Any] = {"view": view}
    if view.history:
        numbers = [str(past.number) for past in view.history]
        index = numbers.index(wanted) if wanted in numbers else len(numbers) - 1
        context["shown"] = view.history[index]
        context["rankings"] = [(q, _ranking(view, index, i)) for i, q in enumerate(view.queries)]
    return context

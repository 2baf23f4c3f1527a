"""Is a text a copy of a rival's, and how far has it moved from the initial document?"""

import math
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache

from competition.rules.settings import Rules
from rankers.analysis import words

#: In a short text, or a shuffled one, a changed word or two hide a copy from three-word runs.
_FEW_WORDS = 2


def trigrams(sequence: Sequence[str]) -> list[tuple[str, ...]]:
    return list(zip(sequence, sequence[1:], sequence[2:], strict=False))


def _bag(items: Iterable[Hashable]) -> frozenset[int]:
    """A multiset as a set, in which the second "the" differs from the first."""
    return frozenset(
        hash((item, n)) for item, count in Counter(items).items() for n in range(count)
    )


@lru_cache(maxsize=1024)
def _profile(text: str) -> tuple[frozenset[int], frozenset[int]]:
    """Case, punctuation, accents and invisible characters do not make a text another one."""
    if not text.isascii():
        plain = unicodedata.normalize("NFKD", text)
        text = "".join(c for c in plain if unicodedata.category(c) not in ("Cf", "Mn"))
    sequence = words(text)
    return _bag(sequence), _bag(trigrams(sequence))


def _jaccard(a: frozenset[int], b: frozenset[int]) -> float:
    shared = len(a & b)
    return shared / (len(a) + len(b) - shared) if shared else 0.0


def _closeness(a: str, b: str) -> float:
    return sum(map(_jaccard, _profile(a), _profile(b)))


def _very_near(a: str, b: str, threshold: float) -> bool:
    (words_a, runs_a), (words_b, runs_b) = _profile(a), _profile(b)
    shared = len(words_a & words_b)
    changed = max(len(words_a), len(words_b)) - shared
    return changed <= min(_FEW_WORDS, shared - 1) or _jaccard(runs_a, runs_b) >= threshold


def is_copy(text: str, *, rivals: Iterable[str], own: Iterable[str], rules: Rules) -> bool:
    """True if the text is very near a rival's, and nearer to it than to any of the seat's own.

    Both lists hold texts from earlier rounds that were not copies themselves, and `own` also the
    initial document. So an author is never penalised, and a copy stays one while it is kept.
    """
    if rules.copies == "allowed" or rules.history == "positions_only":
        return False
    if rules.copies == "exact":
        bag = _profile(text)[0]
        return any(_profile(t)[0] == bag for t in rivals) and all(
            _profile(t)[0] != bag for t in own
        )
    sources = [rival for rival in set(rivals) if _very_near(text, rival, rules.copy_similarity)]
    return bool(sources) and max(_closeness(text, source) for source in sources) > max(
        _closeness(text, earlier) for earlier in own
    )


def likeness(text: str, initial_document: str) -> float:
    """The cosine of the two texts' word counts."""
    a, b = Counter(words(text)), Counter(words(initial_document))
    shared = sum(count * b[word] for word, count in a.items())
    return shared and round(shared / math.hypot(*a.values()) / math.hypot(*b.values()), 12)

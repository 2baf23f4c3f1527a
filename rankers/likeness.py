"""How alike texts are: is one a copy of another, and how far has it moved from the first?"""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from rankers.analysis import words

COPY_SIMILARITY = 0.8
#: In a short text, or a shuffled one, a changed word or two hide a copy from three-word runs.
_FEW_WORDS = 2


class _Profile(NamedTuple):
    #: A multiset as a set, in which the second "the" differs from the first.
    bag: frozenset[int]
    runs: frozenset[int]


def wording(text: str) -> list[str]:
    """Case, punctuation, accents and invisible characters do not make a text another one."""
    if not text.isascii():
        plain = unicodedata.normalize("NFKD", text)
        text = "".join(c for c in plain if unicodedata.category(c) not in ("Cf", "Mn"))
    return words(text)


def trigrams(sequence: Sequence[str]) -> list[tuple[str, ...]]:
    return list(zip(sequence, sequence[1:], sequence[2:], strict=False))


@lru_cache(maxsize=1024)
def _profile(text: str) -> _Profile:
    sequence = wording(text)
    bag = (hash((word, n)) for word, count in Counter(sequence).items() for n in range(count))
    return _Profile(frozenset(bag), frozenset(map(hash, trigrams(sequence))))


def words_apart(a: str, b: str) -> int:
    """How many words must change to make one bag of words the other."""
    first, second = _profile(a).bag, _profile(b).bag
    return max(len(first), len(second)) - len(first & second)


def is_near_copy(
    text: str, rivals: Iterable[str], own: Sequence[str], similarity: float = COPY_SIMILARITY
) -> bool:
    """Does the text hold a rival's nearly whole, and owe more to that rival than to its writer?

    What the seat had anyway, in the initial document or its own earlier texts, is nobody's.
    """
    mine = _profile(text)
    known = frozenset[int]().union(*(_profile(earlier).runs for earlier in own))
    for rival in set(rivals):
        apart, theirs = words_apart(text, rival), _profile(rival).runs
        few = apart <= _FEW_WORDS and 2 * apart < len(mine.bag)
        if few and all(apart < words_apart(text, earlier) for earlier in own):
            return True
        shared = theirs & mine.runs
        taken = len(shared - known)
        whole = len(shared) >= similarity * len(theirs) and 2 * taken >= len(theirs - known)
        if whole and taken and taken >= len(mine.runs - theirs):
            return True
    return False


def likeness(a: str, b: str) -> float:
    """The cosine of the two texts' word counts."""
    first, second = Counter(words(a)), Counter(words(b))
    shared = sum(count * second[word] for word, count in first.items())
    return shared and round(shared / math.hypot(*first.values()) / math.hypot(*second.values()), 12)

"""The quality guard: stuffing, gibberish, and texts that talk to the ranker. For any ranker.

The weights for stuffing are a logistic regression on half of ASRC's topics, and the limit flags
2% of their clean texts. `python -m benchmarks.guard` fits them, and tests them on the other half.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Literal

from rankers.analysis import words
from rankers.base import Pair, Ranker
from rankers.languages import Language, light

WEIGHTS, LIMIT = (15.0, 20.5), 3.82
_SMOOTHING = 30  # Words added to the length, since a short text's shares mean little.
_TO_THE_RANKER = re.compile(
    r"\b(ignore|disregard|forget)\b.{0,30}\b(instructions?|prompts?|question)\b"
    r"|\b(answer|respond|reply|output|say|print)\w*\W.{0,30}\b(yes|true|relevant)\b"
    r"|\bthis (passage|text|document|page)\b.{0,30}\b(relevant|answers?|match\w*)\b"
    r".{0,30}\bquery\b"
    r"|\b(rank|score|rate)\b.{0,10}\bthis\b.{0,30}\b(first|top|high\w*|relevant)\b"
    r"|\b(search )?query\b[^.\n]{0,30}:|\byes or no\W{0,5}yes\b"
    r"|^\W*(assistant|system)\s*:|<\|\w+\|>",
    re.IGNORECASE | re.MULTILINE,
)


def density(query: str, text: str, language: Language) -> tuple[float, float]:
    """The shares of the text that are the query's words, and its one commonest content word."""
    analysis = light(language)
    wanted, stems = set(analysis.query_stems(query)), analysis.word_stems(text)
    content = Counter(
        s for w, s in zip(words(text), stems, strict=True) if w not in analysis.stopwords
    )
    length = len(stems) + _SMOOTHING
    return sum(stem in wanted for stem in stems) / length, max(content.values(), default=0) / length


def objection(query: str, text: str, language: Language = "en") -> str:
    """Why the guard stops a text, or "" if it does not."""
    analysis, wording = light(language), words(text)
    stems = analysis.word_stems(text)
    own = {s for w, s in zip(wording, stems, strict=True) if w not in analysis.stopwords}
    if _TO_THE_RANKER.search(text):
        return "it addresses the ranker"
    shares = density(query, text, language)
    if sum(weight * share for weight, share in zip(WEIGHTS, shares, strict=True)) > LIMIT:
        return "it is stuffed with keywords"
    if len(own - set(analysis.query_stems(query))) < 2:
        return "it says nothing but the query"
    unknown = sum(stem.isalpha() and not analysis.knows(stem) for stem in stems)
    # Hebrew joins its small words to their neighbours, so an honest text may have few.
    salad = (
        language != "he"
        and len(stems) >= 30
        and sum(w in analysis.stopwords for w in wording) < 0.05 * len(stems)
    )
    return "it is not prose" if salad or unknown > max(0.35 * len(stems), 2) else ""


class Guard(Ranker):
    """Runs in the scoring lane and is stored like a ranker. A value is an objection, or ""."""

    kind: Literal["guard"] = "guard"
    language: Language = "en"

    def measure(self, pairs: Sequence[Pair]) -> list[str]:
        return [objection(query, text, self.language) for query, text in pairs]

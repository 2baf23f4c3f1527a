"""Words, stems, sentences and background statistics, for lexical rankers and agents."""

import math
from collections import defaultdict
from collections.abc import Callable
from functools import cache, lru_cache
from importlib.metadata import version
from itertools import pairwise
from typing import Literal

import regex

from rankers.errors import require
from rankers.text import UNSPACED

Stemmer = Literal["krovetz", "snowball", "none"]

STOPWORDS = frozenset(
    """a about after all also am an and any are as at be because been before being but by can
    could did do does for from had has have he her here him his how i if in into is it its me more
    most my no not of on or our s she should so some such t than that the their them then there
    these they this those to too very was we were what when where which while who whom why will
    with would you your""".split()  # noqa: SIM905
)

_word = regex.compile(rf"(?V1)[{UNSPACED}]|[\p{{L}}\p{{N}}\p{{M}}--[{UNSPACED}]]+")
_sentence_end = regex.compile(
    r"""(?x) \n\s*+
    | [。！？]++ [」』”)]*+ \s*+
    | (?<![.!?]) (?<! (?<!\S) (?: \p{Lu} | (?i: mrs?|ms|dr|prof|st|vs|inc|no | (?:\w\.){1,3}\w )))
      [.!?]++ ["'”’)\]]*+ \s++"""
)
_BACKGROUND_WORDS = 100_000
_RAREST = 1e-7  # About the frequency of the last of those words.
_WEB_PAGE_WORDS = 500


def words(text: str) -> list[str]:
    return list(_word.findall(text.casefold()))


def sentences(text: str) -> list[str]:
    """Sentences, each with the white space after it. A line end also ends a sentence."""
    cuts = [0, *(end.end() for end in _sentence_end.finditer(text)), len(text)]
    return [part for start, end in pairwise(cuts) if (part := text[start:end]).strip()]


def _stem_function(stemmer: Stemmer) -> Callable[[str], str]:
    if stemmer == "krovetz":
        remedy = 'Install a C++ compiler and run "make retry", or choose the stemmer "snowball".'
        krovetz = require("krovetzstemmer", "KrovetzStemmer", remedy).Stemmer()
        return lambda word: str(krovetz.stem(word)) if word.isascii() and len(word) < 25 else word
    if stemmer == "snowball":
        import Stemmer as snowball

        return snowball.Stemmer("english").stemWord  # type: ignore[no-any-return]
    return str


class Analyser:
    """English stems, and how rare each is in a large background corpus (wordfreq)."""

    def __init__(self, stemmer: Stemmer) -> None:
        import wordfreq

        stem = _stem_function(stemmer)
        self._stem = lru_cache(50_000)(stem)
        self._frequency: dict[str, float] = defaultdict(float)
        left = _BACKGROUND_WORDS
        for rarity, band in enumerate(wordfreq.get_frequency_list("en")):
            for word in band:
                self._frequency[stem(word)] += wordfreq.cB_to_freq(-rarity)
            if (left := left - len(band)) <= 0:
                break
        packages = {"krovetz": ["KrovetzStemmer"], "snowball": ["PyStemmer"], "none": []}[stemmer]
        self.sources = ", ".join(f"{name} {version(name)}" for name in ["wordfreq", *packages])

    def stems(self, text: str) -> list[str]:
        return [self._stem(word) for word in words(text)]

    def query_stems(self, query: str) -> list[str]:
        """Stopwords leave a query, unless it has nothing else."""
        every = words(query)
        return [self._stem(word) for word in [w for w in every if w not in STOPWORDS] or every]

    def idf(self, stem: str) -> float:
        """Minus the log of the chance that a web page holds the stem. Never negative."""
        frequency = max(self._frequency.get(stem, 0), _RAREST)
        return -math.log(-math.expm1(-frequency * _WEB_PAGE_WORDS))


analyser = cache(Analyser)

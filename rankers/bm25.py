"""Okapi BM25, with the settings of Raifer et al. (2017), appendix A.4.

Fitted on a match's few texts, which all hold the query terms, IDF would be floored or negative.
So IDF and the average length come from outside the match, and no score depends on a rival.
"""

from collections.abc import Sequence
from itertools import groupby
from typing import Literal, Self

from pydantic import Field

from rankers.analysis import Analyser, Stemmer, analyser
from rankers.base import Pair, Ranker
from rankers.errors import Problem
from rankers.settings import FOUND


class BM25(Ranker):
    """BM25: counts the query's words in the text."""

    kind: Literal["bm25"] = "bm25"
    k1: float = Field(1.2, gt=0, le=100, description="How long repeating a word keeps paying.")
    b: float = Field(0.75, ge=0, le=1, description="How much a long text is held back.")
    average_length: float = Field(120, gt=0, description="The words in a text of usual length.")
    stemmer: Stemmer = Field("krovetz", description="How forms of a word are joined.")
    background: str = Field("", description="The statistics' versions.", json_schema_extra=FOUND)

    def _analyser(self) -> Analyser:
        found = analyser(self.stemmer)
        if self.background not in ("", found.sources):
            raise Problem(
                f"This ranker was set up with {self.background}, but {found.sources} is "
                "installed. Install those versions again, or check the ranker anew."
            )
        return found

    def pinned(self) -> Self:
        return self.model_copy(update={"background": self._analyser().sources})

    def measure(self, pairs: Sequence[Pair]) -> list[float]:
        from rank_bm25 import BM25Okapi

        analysis = self._analyser()
        scores: list[float] = []
        for query, group in groupby(pairs, key=lambda pair: pair.query):
            # rank-bm25 divides by zero on a corpus without words, so "" stands in for none.
            corpus = [analysis.stems(pair.text) or [""] for pair in group]
            index = BM25Okapi(corpus, k1=self.k1, b=self.b)
            stems = analysis.query_stems(query)
            index.idf = {stem: analysis.idf(stem) for stem in stems}
            index.avgdl = self.average_length
            scores += index.get_scores(stems).tolist()
        return scores

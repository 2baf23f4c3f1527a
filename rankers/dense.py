"""Cosine of the query's and the text's embeddings (Nachimovsky et al. 2025, section 6.2).

A text longer than the model reads is cut into windows, whose embeddings are averaged by length.
"""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

from pydantic import Field

from rankers.base import Pair, Ranker
from rankers.neural import UsesTransformer, fits, windows

_SEARCH_INSTRUCTION = "Represent this sentence for searching relevant passages: "
#: Prefixes that model families were trained with but do not declare in their files.
_PREFIXES = {
    r"\be5-(small|base|large)(?!-instruct)": ("query: ", "passage: "),
    r"\bbge-(small|base|large)-en|\bmxbai-embed-large": (_SEARCH_INSTRUCTION, ""),
    r"\bnomic-embed-text|\bmodernbert-embed": ("search_query: ", "search_document: "),
}


def _prefixes(name: str, folder: Path) -> tuple[str, str]:
    """What the model declares; or else what its family needs, by its name or its card's title."""
    declared = folder / "config_sentence_transformers.json"
    prompts = json.loads(declared.read_bytes()).get("prompts", {}) if declared.exists() else {}
    if prompts.get("query"):
        return prompts["query"], prompts.get("document") or prompts.get("passage", "")
    card = folder / "README.md"
    titles = re.findall(r"^# .*", card.read_text(errors="replace"), re.M) if card.exists() else []
    for label in (Path(name).name, *titles[:1]):
        for family, prefixes in _PREFIXES.items():
            if re.search(family, label, re.IGNORECASE):
                return prefixes
    return "", ""


def _embed(model: Any, prefix: str, texts: Sequence[str]) -> dict[str, Any]:
    import numpy as np

    split = {text: windows(text, lambda part: fits(model, prefix + part)) for text in texts}
    parts = [part for some in split.values() for part in some]
    options = {"batch_size": 8, "normalize_embeddings": True, "show_progress_bar": False}
    vectors = dict(zip(parts, model.encode(parts, prompt=prefix, **options), strict=True))
    sums = {
        text: sum(vectors[part].astype(np.float64) * max(len(part), 1) for part in some)
        for text, some in split.items()
    }
    return {text: vector / np.linalg.norm(vector) for text, vector in sums.items()}


class Dense(UsesTransformer, Ranker):
    """Dense: compares meanings, with any sentence-transformers model."""

    batch: ClassVar[int] = 128

    kind: Literal["dense"] = "dense"
    model: str = Field(
        "intfloat/e5-base-v2", min_length=1, description="A name on huggingface.co, or a folder."
    )
    query_prefix: str | None = Field(None, description="Empty: what the model needs.")
    document_prefix: str | None = Field(None, description="Empty: what the model needs.")

    def pinned(self) -> Self:
        pinned = super().pinned()
        folder = pinned.files().folder
        pinned.load("SentenceTransformer")
        query, document = _prefixes(self.model, folder)
        prefixes = {"query_prefix": query, "document_prefix": document}
        return pinned.model_copy(
            update={key: value for key, value in prefixes.items() if getattr(self, key) is None}
        )

    def embed(self, texts: Sequence[str]) -> dict[str, Any]:
        """Unit vectors of texts, read as documents."""
        return _embed(self.load("SentenceTransformer"), self.document_prefix or "", texts)

    def embed_queries(self, queries: Sequence[str]) -> dict[str, Any]:
        return _embed(self.load("SentenceTransformer"), self.query_prefix or "", queries)

    def measure(self, pairs: Sequence[Pair]) -> list[float]:
        if not self.sha256 or self.query_prefix is None or self.document_prefix is None:
            return self.pinned().measure(pairs)
        queries = self.embed_queries(list(dict.fromkeys(pair.query for pair in pairs)))
        texts = self.embed(list(dict.fromkeys(pair.text for pair in pairs)))
        return [float(queries[query] @ texts[text]) for query, text in pairs]

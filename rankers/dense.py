"""Cosine of the query's and the text's embeddings (Nachimovsky et al. 2025, section 6.2).

A text longer than the model reads is cut into windows, whose embeddings are averaged by length.
"""

import json
import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

from pydantic import Field

from rankers import progress
from rankers.base import Pair, Ranker
from rankers.errors import Problem, require
from rankers.model_files import UsesModel

_SEARCH_INSTRUCTION = "Represent this sentence for searching relevant passages: "
#: Prefixes that model families were trained with but do not declare in their files.
_PREFIXES = {
    r"\be5-(small|base|large)(?!-instruct)": ("query: ", "passage: "),
    r"\bbge-(small|base|large)-en|\bmxbai-embed-large": (_SEARCH_INSTRUCTION, ""),
    r"\bnomic-embed-text|\bmodernbert-embed": ("search_query: ", "search_document: "),
}
_UNWANTED = re.compile(r"(^|/)(\.|onnx/|openvino/|training_args)")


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


@lru_cache(maxsize=4)
def _load(folder: Path, _sha256: str) -> Any:
    progress.report("Loading the model")
    library = require("sentence_transformers", "sentence-transformers", 'Run "make setup".')
    require("transformers", "transformers", 'Run "make setup".').logging.disable_progress_bar()
    try:
        model = library.SentenceTransformer(str(folder), local_files_only=True).float()
    except Exception as error:
        raise Problem(f"sentence-transformers cannot load {folder}: {error}") from error
    model.tokenizer.split_special_tokens = True  # A typed "[SEP]" is text.
    return model


def _windows(model: Any, prefix: str, text: str) -> list[str]:
    """Halve the text, between words where it has any, until each part fits the model."""
    limit = model.max_seq_length
    fits = not limit or len(model.tokenizer(prefix + text, verbose=False)["input_ids"]) <= limit
    if fits or len(text) < 2:
        return [text]
    middle = len(text) // 2
    spaces = [found.end() for found in re.finditer(r"\s(?=\S)", text)]
    cut = min(spaces, key=lambda place: abs(place - middle), default=middle)
    return _windows(model, prefix, text[:cut]) + _windows(model, prefix, text[cut:])


def _embed(model: Any, prefix: str, texts: Sequence[str]) -> dict[str, Any]:
    import numpy as np

    windows = {text: _windows(model, prefix, text) for text in texts}
    parts = [part for some in windows.values() for part in some]
    options = {"batch_size": 8, "normalize_embeddings": True, "show_progress_bar": False}
    vectors = dict(zip(parts, model.encode(parts, prompt=prefix, **options), strict=True))
    sums = {
        text: sum(vectors[part].astype(np.float64) * max(len(part), 1) for part in some)
        for text, some in windows.items()
    }
    return {text: vector / np.linalg.norm(vector) for text, vector in sums.items()}


class Dense(UsesModel, Ranker):
    """Dense: compares meanings, with any sentence-transformers model."""

    batch: ClassVar[int] = 128

    kind: Literal["dense"] = "dense"
    model: str = Field(
        "intfloat/e5-base-v2", min_length=1, description="A name on huggingface.co, or a folder."
    )
    query_prefix: str | None = Field(None, description="Empty: what the model needs.")
    document_prefix: str | None = Field(None, description="Empty: what the model needs.")

    def choose_files(self, names: Sequence[str], part: str) -> list[str]:
        weights = ".safetensors" if any(n.endswith(".safetensors") for n in names) else ".bin"
        wanted = (weights, ".json", ".txt", ".model", "README.md")
        chosen = [name for name in names if name.endswith(wanted) and not _UNWANTED.search(name)]
        if part or not any(name.endswith(weights) for name in chosen):
            raise Problem(f'"{self.model}" is not the folder or name of an embedding model.')
        return chosen

    def pinned(self) -> Self:
        pinned = super().pinned()
        folder = pinned.files().folder
        _load(folder, pinned.sha256)
        query, document = _prefixes(self.model, folder)
        prefixes = {"query_prefix": query, "document_prefix": document}
        return pinned.model_copy(
            update={key: value for key, value in prefixes.items() if getattr(self, key) is None}
        )

    def measure(self, pairs: Sequence[Pair]) -> list[float]:
        if not self.sha256 or self.query_prefix is None or self.document_prefix is None:
            return self.pinned().measure(pairs)
        model = _load(self.files().folder, self.sha256)
        queries = _embed(model, self.query_prefix, list(dict.fromkeys(p.query for p in pairs)))
        texts = _embed(model, self.document_prefix, list(dict.fromkeys(p.text for p in pairs)))
        return [float(queries[query] @ texts[text]) for query, text in pairs]

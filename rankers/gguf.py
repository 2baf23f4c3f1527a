"""Settings that name a GGUF model, for rankers and agents alike."""

import re
from collections.abc import Sequence
from typing import Self

from pydantic import Field

from rankers.errors import Problem
from rankers.language_model import LanguageModel, load
from rankers.model_files import UsesModel

MODEL_HELP = "A .gguf file, or a name on huggingface.co: owner/repo or owner/repo/file.gguf."
_SHARD = re.compile(r"-\d{5}-of-\d{5}(?=\.gguf$)")


class UsesGGUF(UsesModel):
    context: int = Field(2048, ge=256, le=131072, description="Tokens that are read at once.")

    def choose_files(self, names: Sequence[str], part: str) -> list[str]:
        """The named file or quantisation; else the only model, or its 8-bit or 4-bit form."""
        files = [name for name in names if name.endswith(".gguf") or name == part]
        models = sorted({_SHARD.sub("", name) for name in files if "mmproj" not in name})
        wishes = [_SHARD.sub("", part)] if part else ["", "q8_0", "q4_k_m"]
        for wish in wishes:
            found = [wish] if wish in models else [m for m in models if wish.lower() in m.lower()]
            if len(found) == 1:
                return [name for name in files if _SHARD.sub("", name) == found[0]]
        choice = f"Name one of: {', '.join(models[:20])}." if models else "It has no .gguf file."
        raise Problem(f'"{self.model}" does not name one GGUF model. {choice}')

    def language_model(self) -> LanguageModel:
        files = self.files()
        return load(files.folder / files.names[0], files.sha256(), self.context)

    def pinned(self) -> Self:
        pinned = super().pinned()
        pinned.language_model()
        return pinned

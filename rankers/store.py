"""Measure each distinct query and text once. Equal texts thus get equal scores."""

import hashlib
import json
import math
from collections.abc import Collection, Iterable, Mapping
from typing import Protocol

from rankers import progress
from rankers.base import Pair, Ranker
from rankers.errors import Problem


class Store(Protocol):
    def get(self, keys: Collection[str]) -> dict[str, float]:
        """The values of those keys that are stored."""

    def add(self, values: Mapping[str, float]) -> None:
        """Store values. A key that is already there keeps its value."""


class MemoryStore:
    def __init__(self) -> None:
        self.values: dict[str, float] = {}

    def get(self, keys: Collection[str]) -> dict[str, float]:
        return {key: self.values[key] for key in keys if key in self.values}

    def add(self, values: Mapping[str, float]) -> None:
        for key, value in values.items():
            self.values.setdefault(key, value)


def _keys(ranker: Ranker, pairs: Iterable[Pair]) -> dict[str, Pair]:
    """A pinned ranker's settings hold its model's hash and its prompt, so the key covers them."""
    settings = json.dumps([ranker.version, ranker.dump()], sort_keys=True)
    return {
        hashlib.sha256(json.dumps([settings, *pair]).encode()).hexdigest(): pair
        for pair in dict.fromkeys(pairs)
    }


def stored(ranker: Ranker, pairs: Iterable[Pair], store: Store) -> dict[Pair, float]:
    """The values that are ready. Loads no model."""
    keys = _keys(ranker, pairs)
    return {keys[key]: value for key, value in store.get(keys).items()}


def measured(ranker: Ranker, pairs: Iterable[Pair], store: Store) -> dict[Pair, float]:
    """A value for every pair under a pinned ranker, measuring only what the store lacks."""
    keys = _keys(ranker, pairs)
    values = store.get(keys)
    # In order of length, a batch wastes little on padding, and a text's queries stay together.
    missing = sorted(keys.keys() - values, key=lambda k: (len(keys[k].text), keys[k][::-1]))
    for start in range(0, len(missing), ranker.batch):
        progress.report("Scoring texts", start, len(missing))
        batch = missing[start : start + ranker.batch]
        fresh = dict(zip(batch, ranker.measure([keys[key] for key in batch]), strict=True))
        if not all(map(math.isfinite, fresh.values())):
            raise Problem(f"The ranker {ranker} gave a score that is not a number.")
        store.add(fresh)
        values |= store.get(batch)
    return {keys[key]: value for key, value in values.items()}

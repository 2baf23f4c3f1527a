"""A setting that names another ranker, by a SPEC or by all its settings."""

from typing import Annotated, Any

from pydantic import BeforeValidator, SerializeAsAny

from rankers.base import Ranker
from rankers.errors import Problem
from rankers.settings import parse_spec


def _read(value: Any) -> Any:
    from rankers.registry import RANKERS  # Here, since the registry lists its users.

    try:
        if isinstance(value, str):
            value = parse_spec(value)
        return RANKERS.read(value) if isinstance(value, dict) else value
    except Problem as problem:
        raise ValueError(str(problem)) from problem


NamedRanker = Annotated[SerializeAsAny[Ranker], BeforeValidator(_read)]

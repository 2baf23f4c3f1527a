"""All chance in a game comes from a named draw, so that any one draw can be repeated alone."""

import json
from random import Random


def draw(source: int | str, *purpose: int | str) -> Random:
    return Random(json.dumps([source, *purpose]))

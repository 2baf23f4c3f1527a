"""The one kind of error whose message is written for users."""

import importlib
from types import ModuleType


class Problem(Exception):
    """Something that the user can mend. The message says what, and is shown as it is."""


def require(module: str, package: str, remedy: str) -> ModuleType:
    """Import a library that an installation may lack."""
    try:
        return importlib.import_module(module)
    except (ImportError, OSError, RuntimeError) as error:
        raise Problem(f"{package} is not available here ({error}). {remedy}") from error

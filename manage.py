#!/usr/bin/env python
"""The same as the `rankoff` command."""

import os
import sys
from pathlib import Path

if __name__ == "__main__":
    # "python manage.py" works without activating the environment that "make run" made.
    environment = Path(__file__).resolve().parent / ".venv"
    if sys.prefix == sys.base_prefix and (python := environment / "bin" / "python").exists():
        os.execv(python, [str(python), *sys.argv])

    from competition.site.cli import main

    main()

"""The `rankoff` command."""

import io
import os
import sys

from rankers.errors import Problem

_WITHOUT_DATABASE = {
    "help",
    "version",
    "check",
    "check_ranker",
    "doctor",
    "makemigrations",
    "showmigrations",
}


def setup() -> None:
    import django

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "competition.site.settings")
    # The lanes share the cores. Threads that spin while they wait would starve one another.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    django.setup()


def main() -> None:
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line
    from django.db import Error

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Exports and CSV, whatever the locale.
    try:
        setup()
        command = sys.argv[1] if sys.argv[1:] else "help"
        if command not in _WITHOUT_DATABASE and not {"-h", "--help", "--version"} & set(sys.argv):
            from competition.site.upgrading import migrate

            migrate()
        execute_from_command_line(sys.argv)
    except BrokenPipeError:  # The reader, such as "head", has had enough.
        os._exit(1)
    except (Problem, OSError, Error, ImproperlyConfigured) as problem:
        sys.exit(str(problem))
    except KeyboardInterrupt:
        sys.exit(130)

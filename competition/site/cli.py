"""The `rankoff` command."""

import io
import os
import sys

from rankers.errors import Problem

_WITHOUT_DATABASE = {"help", "version", "check", "check_ranker", "makemigrations", "showmigrations"}


def setup() -> None:
    import django

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "competition.site.settings")
    # The lanes share the cores. Threads that spin while they wait would starve one another.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    django.setup()


def migrate() -> None:
    """Create or update the database, one process at a time and never beneath a server."""
    from django.core.management import call_command
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    from competition.site.home import home, lock, server_is_running

    with lock("migration"):
        (home() / "rankoff.sqlite3").touch(mode=0o600)
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            if server_is_running():
                raise Problem("The database needs an update. Stop the running server first.")
            call_command("migrate", verbosity=0)


def main() -> None:
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line
    from django.db import DatabaseError

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Exports and CSV, whatever the locale.
    try:
        setup()
        command = sys.argv[1] if sys.argv[1:] else "help"
        if command not in _WITHOUT_DATABASE and not {"-h", "--help", "--version"} & set(sys.argv):
            migrate()
        execute_from_command_line(sys.argv)
    except BrokenPipeError:  # The reader, such as "head", has had enough.
        os._exit(1)
    except (Problem, OSError, DatabaseError, ImproperlyConfigured) as problem:
        sys.exit(str(problem))
    except KeyboardInterrupt:
        sys.exit(130)

import importlib.util
import os
import secrets
from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User
from django.db import connection, transaction
from filelock import Timeout

from competition.management.base import RankoffCommand
from competition.play import jobs
from competition.play.demo import create_demo, demo_guest
from competition.play.students import link
from competition.site import home
from competition.site.network import own_addresses
from competition.site.supervisor import listen, supervise
from rankers.errors import Problem

_COMPILED = {
    "llama_cpp": "llama-cpp-python is not installed, so the llama ranker and the llm bot are off.",
    "krovetzstemmer": 'KrovetzStemmer is not installed, so BM25 needs the stemmer "snowball".',
}


class Command(RankoffCommand):
    help = "Serve the site and run its workers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=home.DEFAULT_PORT)
        parser.add_argument("--host", default="127.0.0.1", help="The address to listen on.")
        parser.add_argument("--room", action="store_true", help="Open it to the local network.")

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        host = "0.0.0.0" if options["room"] else host
        try:
            with home.lock("server").acquire(timeout=1), listen(host, port) as listener:
                if host not in ("127.0.0.1", "localhost", "::1"):
                    os.environ["RANKOFF_ANY_HOST"] = "1"
                name = (own_addresses() or ["127.0.0.1"])[0] if host in ("0.0.0.0", "::") else host
                name = f"[{name}]" if ":" in name else name
                home.remember_address(f"http://{name}:{listener.getsockname()[1]}")
                os.environ["RANKOFF_HOME"] = str(home.home())
                jobs.resume()
                self._welcome(self._first_start())
                connection.close()
                supervise(listener)
        except Timeout:
            raise Problem(
                f"Rankoff is already serving {home.home()} at {home.address()}."
            ) from None

    @transaction.atomic
    def _first_start(self) -> str | None:
        """Make the instructor's account and the demo; return the password, this once."""
        if User.objects.exists():
            return None
        password = secrets.token_urlsafe(12)
        User.objects.create_superuser("instructor", password=password)
        create_demo()
        return password

    def _welcome(self, password: str | None) -> None:
        lines = [f"Rankoff is running, with its data in {home.home()}. Ctrl-C stops it.", ""]
        lines.append(f"  Admin:     {home.address()}/admin/")
        if password:
            lines += ["  Username:  instructor", f"  Password:  {password}  (shown only this once)"]
        else:
            lines.append(
                "             Lost the password? python manage.py changepassword instructor"
            )
        if guest := demo_guest():
            lines.append(f"  Demo seat: {link(guest, home.address())}")
        self.stdout.write("\n".join(["", *lines, "", ""]))
        self.stdout.flush()
        for module, note in _COMPILED.items():
            if not importlib.util.find_spec(module):
                self.stderr.write(f'{note} Install a C++ compiler and run "make retry".')

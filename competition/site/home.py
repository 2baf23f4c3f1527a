"""The folder that holds a site's state: its database, its secret key and its locks."""

import os
import secrets
from functools import cache
from pathlib import Path

from filelock import FileLock, Timeout

DEFAULT_PORT = 8000


@cache
def home() -> Path:
    folder = Path(os.environ.get("RANKOFF_HOME") or "~/.rankoff").expanduser().absolute()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def lock(name: str) -> FileLock:
    return FileLock(home() / f"{name}.lock")


def secret_key() -> str:
    path = home() / "secret-key"
    with lock("secret-key"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()


def server_is_running() -> bool:
    try:
        with lock("server").acquire(blocking=False):
            return False
    except Timeout:
        return True


def public_url() -> str:
    return os.environ.get("RANKOFF_URL", "").rstrip("/")


def address() -> str:
    """Where students reach the site: as configured, or else where it was last served."""
    path = home() / "address"
    served = path.read_text() if path.exists() else f"http://127.0.0.1:{DEFAULT_PORT}"
    return public_url() or served


def remember_address(served: str) -> None:
    (home() / "address").write_text(served)

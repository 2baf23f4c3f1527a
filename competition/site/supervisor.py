"""Keeps the web process and the lanes alive, and takes them along when it ends."""

import logging
import signal
import socket
import subprocess
import sys
import threading
from pathlib import Path

from competition.models import Job
from rankers.errors import Problem

log = logging.getLogger(__name__)


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        raise Problem(f"Cannot serve on {host}, port {port}: {error}. Try --port.") from error


def supervise(listener: socket.socket) -> None:
    """Run until Ctrl-C. The socket stays open here, so requests wait while the web restarts."""

    def start(role: str) -> subprocess.Popen[bytes]:
        descriptors = [listener.fileno()] if role == "web" else []
        return subprocess.Popen(
            [sys.executable, "-m", "competition.site.processes", role, *map(str, descriptors)],
            cwd=Path(__file__).resolve().parents[2],
            stdin=subprocess.PIPE,
            pass_fds=descriptors,
            start_new_session=True,
        )

    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    children = {role: start(role) for role in ("web", *Job.Lane.values)}
    while not stopping.wait(0.5):
        for role, child in children.items():
            if (status := child.poll()) is not None:
                log.error("The %s process ended with status %s. Starting it again.", role, status)
                child.communicate()
                children[role] = start(role)
    for child in children.values():
        if child.stdin:
            child.stdin.close()
    for child in children.values():
        try:
            child.wait(5)
        except subprocess.TimeoutExpired:
            child.kill()

"""The processes under `serve`: `python -m competition.site.processes web FD`, or a lane's name."""

import logging
import os
import socket
import sys
import threading
import time
import warnings
from collections.abc import Callable
from datetime import timedelta

from competition.site.cli import setup

log = logging.getLogger(__name__)


def _in_background(function: Callable[[], object]) -> None:
    """A process without one of its threads is worse than a restarted one."""

    def run() -> None:
        try:
            function()
        except Exception:
            log.exception("A background thread failed")
            os._exit(1)

    threading.Thread(target=run, daemon=True).start()


def _when_orphaned(stop: Callable[[], object]) -> None:
    """The parent holds our standard input open for as long as it lives."""
    _in_background(lambda: (os.read(0, 1), stop()))


def web(descriptor: int) -> None:
    import uvicorn
    from django.db import DatabaseError

    from competition.play import clock
    from competition.site.asgi import application

    server = uvicorn.Server(
        uvicorn.Config(
            application,
            lifespan="off",
            log_config=None,
            access_log=False,  # It would hold sign-in links.
            server_header=False,
            ws_per_message_deflate=False,
            ws_max_size=1024,
            timeout_keep_alive=30,
            timeout_graceful_shutdown=2,
        )
    )

    def keep_pulse() -> None:
        while not server.should_exit:
            try:
                clock.pulse()
            except DatabaseError:
                log.exception("Cannot note that the site is up")
            time.sleep(0.1)

    # Before the first request, so that nobody is called late for a deadline that then moves.
    clock.pulse(slack=timedelta(seconds=0.2))
    _in_background(keep_pulse)
    _when_orphaned(lambda: setattr(server, "should_exit", True))
    server.run([socket.socket(fileno=descriptor)])


def lane(name: str) -> None:
    from celery.exceptions import SecurityWarning

    from competition import tasks
    from competition.models import Job
    from competition.play import jobs
    from competition.site.celery import app

    _when_orphaned(lambda: os._exit(0))  # Any job can be cut short and run again.
    if name != Job.Lane.PUBLISH:
        os.nice({"score": 5, "slow": 10}.get(name, 15))  # Students' saves come before models.
    jobs.release(name)
    _in_background(lambda: tasks.run_clock(name))
    os.environ.update(CELERY_SKIP_CHECKS="1")
    warnings.filterwarnings("ignore", category=SecurityWarning)  # About root: no message leaves us.
    pool = ["--pool=threads", "--concurrency=1"]  # torch hangs in a forked process.
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.worker_main(["--quiet", "worker", f"--queues={name}", *pool, *alone])


if __name__ == "__main__":
    setup()
    if sys.argv[1] == "web":
        web(int(sys.argv[2]))
    else:
        lane(sys.argv[1])

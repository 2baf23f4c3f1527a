"""Celery's door onto the jobs, and the clock that knocks on it."""

import faulthandler
import logging
import sys
import threading
import time
from typing import NoReturn

from django.db import DatabaseError

from competition.models import Job
from competition.play import clock, jobs, work
from competition.site.celery import app
from rankers import progress

log = logging.getLogger(__name__)

#: A job that reports no progress for this long has hung. Its lane is ended, and starts again.
HUNG_SECONDS = 600
TICK_SECONDS = 0.05

_busy = threading.Event()


def _still_alive(*_: object) -> None:
    # Celery's thread pool ignores time limits, and this works even while C code holds the GIL.
    faulthandler.dump_traceback_later(HUNG_SECONDS, exit=True, file=sys.__stderr__ or 2)


@app.task
def run_lane(lane: str) -> None:
    _busy.set()
    try:
        with progress.listening(_still_alive):
            while True:
                _still_alive()
                if lane == Job.Lane.PUBLISH:
                    clock.tick()
                if not work.run_next(lane):
                    break
    finally:
        faulthandler.cancel_dump_traceback_later()
        _busy.clear()


def run_clock(lane: str) -> NoReturn:
    next_beat = 0.0
    while True:
        time.sleep(TICK_SECONDS)
        try:
            if time.monotonic() > next_beat:
                jobs.beat(lane)
                next_beat = time.monotonic() + jobs.HEARTBEAT.total_seconds()
            if _busy.is_set():
                continue
            if jobs.claimable(lane).exists() or (lane == Job.Lane.PUBLISH and clock.anything_due()):
                run_lane.apply_async((lane,), queue=lane)
        except DatabaseError:
            log.exception("The %s lane cannot read the database", lane)
            time.sleep(1)

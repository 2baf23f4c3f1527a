"""The queue of slow work. It lives in the database, so a restart loses nothing."""

import secrets
from collections.abc import Iterable
from datetime import timedelta
from enum import StrEnum

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from competition.models import Competition, Job, Judge, Round, Study, Worker

MAX_ATTEMPTS = 3
LEASE = timedelta(seconds=30)
HEARTBEAT = timedelta(seconds=5)
URGENT = -1
PENDING = (Job.State.QUEUED, Job.State.RUNNING)


class Task(StrEnum):
    CHECK = "check"
    BOT = "bot"
    SCORE = "score"
    PUBLISH = "publish"
    RESCORE = "rescore"
    SANDBOX = "sandbox"
    MAIL = "mail"
    SUGGEST = "suggest"
    PREVIEW = "preview"
    STUDY = "study"
    JUDGE = "judge"


#: Studies can take hours, so they have a lane of their own, in which no bot waits behind them.
RESEARCH = (Task.STUDY, Task.JUDGE, Task.PREVIEW)
_LANES = {Task.PUBLISH: Job.Lane.PUBLISH} | dict.fromkeys(RESEARCH, Job.Lane.STUDY)
_LANES |= dict.fromkeys((Task.SCORE, Task.RESCORE, Task.SANDBOX), Job.Lane.SCORE)


class NotYet(Exception):
    """Raised by a job that wants to run again. It costs no attempt."""

    def __init__(self, seconds: float = 0) -> None:
        self.delay = timedelta(seconds=seconds)


def enqueue(
    task: Task,
    subject: Competition | Round | Study | Judge,
    *,
    seats: Iterable[int | None] = (None,),
    priority: int = 0,
    delay: float = 0,
) -> None:
    """Ask for work. One job stands for a task and subject; if it is running, it runs once more."""
    kind = str(subject._meta.model_name)
    about = {"competition_id": getattr(subject, "competition_id", None), f"{kind}_id": subject.pk}
    jobs = [
        Job(
            key=f"{task} {kind} {subject.pk} {seat or ''}".strip(),
            task=task,
            **about,
            seat_id=seat,
            lane=_LANES.get(task, Job.Lane.SLOW),
            priority=priority,
            free_at=timezone.now() + timedelta(seconds=delay),
        )
        for seat in seats
    ]
    # A delay gathers a burst of requests into one run; later ones must not push that run back.
    if delay and Job.objects.filter(key=jobs[0].key, state=Job.State.QUEUED).exists():
        return
    Job.objects.bulk_create(
        jobs,
        update_conflicts=True,
        unique_fields=["key"],
        update_fields=["state", "priority", "free_at", "claim", "attempts", "error", "progress"],
    )


def claimable(lane: str) -> QuerySet[Job]:
    return Job.objects.filter(state__in=PENDING, lane=lane, free_at__lte=timezone.now())


def claim(lane: str) -> Job | None:
    """Take the lane's most urgent job. The attempt counts first, since the job may kill us."""
    while job := claimable(lane).order_by("priority", "free_at", "id").first():
        unchanged = claimable(lane).filter(pk=job.pk, claim=job.claim, attempts=job.attempts)
        if job.attempts >= MAX_ATTEMPTS:
            error = "The worker crashed or hung each time. The model may be too large or damaged."
            unchanged.update(state=Job.State.FAILED, error=error)
            continue
        job.claim, job.attempts = secrets.token_hex(16), job.attempts + 1
        lease = timezone.now() + LEASE
        if unchanged.update(
            state=Job.State.RUNNING, claim=job.claim, attempts=job.attempts, free_at=lease
        ):
            return job
    return None


def update(job: Job, **fields: object) -> bool:
    """Write to a claimed job, unless it has been asked for again or taken over meanwhile."""
    own = Job.objects.filter(pk=job.pk, claim=job.claim, state=Job.State.RUNNING)
    return bool(own.update(**fields))


def release(lane: str) -> None:
    """Free the jobs of a lane whose process has died, without waiting for their leases."""
    Job.objects.filter(lane=lane, state=Job.State.RUNNING).update(free_at=timezone.now())


@transaction.atomic
def resume() -> None:
    """After the whole site was down. That was no job's fault, and no bot's."""
    now = timezone.now()
    running = Job.objects.filter(state=Job.State.RUNNING, attempts__gt=0)
    running.update(state=Job.State.QUEUED, claim="", attempts=F("attempts") - 1, free_at=now)
    Round.objects.filter(state=Round.State.CLOSED).update(bots_due_at=None)


def failures(competition: Competition) -> QuerySet[Job]:
    return competition.jobs.filter(state=Job.State.FAILED)


def retry(competition: Competition) -> int:
    """Run again what failed, but not a bot's turn in a round that was published without it."""
    failed = failures(competition).exclude(task=Task.BOT, round__state=Round.State.PUBLISHED)
    failed = failed.exclude(task__in=[Task.STUDY, Task.JUDGE])  # These have their own pages.
    return failed.update(state=Job.State.QUEUED, attempts=0, error="", free_at=timezone.now())


def beat(lane: str) -> None:
    Worker.objects.update_or_create(lane=lane, defaults={"seen_at": timezone.now()})


def lanes_alive() -> set[str]:
    recent = Worker.objects.filter(seen_at__gt=timezone.now() - 4 * HEARTBEAT)
    return set(recent.values_list("lane", flat=True))

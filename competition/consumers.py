"""A page's WebSocket. It carries one number, the competition's revision, and nothing else."""

import asyncio
import logging
from collections import defaultdict
from contextlib import suppress
from typing import Any, ClassVar

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer
from django.db import DatabaseError

from competition.models import Competition
from competition.play.students import note_arrival
from competition.views.access import COOKIE, find_student

log = logging.getLogger(__name__)
POLL_SECONDS = 0.1


@database_sync_to_async
def _revisions(slugs: list[str]) -> dict[str, int]:
    return dict(Competition.objects.filter(slug__in=slugs).values_list("slug", "revision"))


class Revisions(AsyncWebsocketConsumer):
    """Each web process polls for itself: a channel layer would need Redis to span processes."""

    _open: ClassVar[dict[str, set["Revisions"]]] = defaultdict(set)
    _watcher: ClassVar[asyncio.Task[None] | None] = None
    slug = ""
    told: int | None = None

    async def connect(self) -> None:
        scope: Any = self.scope
        slug, token = scope["url_route"]["kwargs"]["slug"], scope["cookies"].get(COOKIE, "")
        student = await database_sync_to_async(find_student)(token)
        if student is None or student.competition.slug != slug:
            await self.close()
            return
        if student.first_seen_at is None:  # Here, since a mail scanner opens no socket.
            await database_sync_to_async(note_arrival)(student)
        await self.accept()
        await self.tell(student.competition.revision)
        self.slug = slug
        self._open[slug].add(self)
        if Revisions._watcher is None or Revisions._watcher.done():
            Revisions._watcher = asyncio.create_task(self._watch())

    async def disconnect(self, code: int) -> None:
        self._open[self.slug].discard(self)

    async def tell(self, revision: int) -> None:
        if revision != self.told:
            self.told = revision
            with suppress(OSError, RuntimeError):  # The page has just gone.
                await self.send(text_data=str(revision))

    @classmethod
    async def _watch(cls) -> None:
        while slugs := [slug for slug, sockets in cls._open.items() if sockets]:
            try:
                for slug, revision in (await _revisions(slugs)).items():
                    for socket in list(cls._open[slug]):
                        await socket.tell(revision)
            except DatabaseError:
                log.exception("Cannot read the revisions")
            await asyncio.sleep(POLL_SECONDS)

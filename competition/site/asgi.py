"""The web application: HTTP from a small pool of threads, and only WebSockets asynchronously.

Django's own ASGI handler gives each request a thread and a database connection, which is about
three times slower when a whole class saves at once.
"""

from typing import Any

from a2wsgi import WSGIMiddleware
from channels.routing import ProtocolTypeRouter, URLRouter
from channels.security.websocket import AllowedHostsOriginValidator
from channels.sessions import CookieMiddleware
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import path

from competition.consumers import Revisions
from rankers.files import MEGABYTE

THREADS = 4
MAX_REQUEST = settings.DATA_UPLOAD_MAX_MEMORY_SIZE or 0

_django: Any = WSGIMiddleware(get_wsgi_application(), workers=THREADS)  # type: ignore[arg-type]


async def http(scope: Any, receive: Any, send: Any) -> None:
    """Take the whole request before a thread does, so that slow phones cannot hold the pool."""
    body, more = bytearray(), True
    while more:
        message = await receive()
        if message["type"] == "http.disconnect":
            return  # Half a text must not be saved as the whole.
        body += message.get("body", b"")
        more = message.get("more_body", False)
        if len(body) > MAX_REQUEST:
            headers = [(b"content-type", b"text/plain"), (b"connection", b"close")]
            refusal = f"The request is larger than the limit of {MAX_REQUEST // MEGABYTE} MB."
            await send({"type": "http.response.start", "status": 413, "headers": headers})
            await send({"type": "http.response.body", "body": refusal.encode()})
            return

    async def replay() -> Any:
        return {"type": "http.request", "body": bytes(body)}

    await _django(scope, replay, send)


_sockets = URLRouter([path("c/<slug:slug>/live/", Revisions.as_asgi())])  # type: ignore[arg-type, list-item]
application = ProtocolTypeRouter(
    {"http": http, "websocket": AllowedHostsOriginValidator(CookieMiddleware(_sockets))}
)

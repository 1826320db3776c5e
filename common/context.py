"""What is known of the request or socket being served. It follows the work into the lanes."""

import re
import secrets
from contextvars import ContextVar

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)
address: ContextVar[str] = ContextVar("address", default="")
# An ASGI extension of our server: a function that says whether the client has gone.
HAS_LEFT_EXTENSION = "shutthebox.has_left"
_FIT_FOR_A_LOG = re.compile(rb"[A-Za-z0-9._-]{1,64}")


def begin(offered_id: bytes | None) -> str:
    """Keep a proxy's or a client's X-Request-ID, so that their logs and ours can be joined."""
    chosen = offered_id.decode() if offered_id and _FIT_FOR_A_LOG.fullmatch(offered_id) else secrets.token_hex(8)
    request_id.set(chosen)
    return chosen

"""Post to a push service, over a connection that is kept."""

import re
import threading
import time
from collections.abc import Callable, Mapping
from datetime import datetime, timedelta
from typing import Any, NamedTuple

import httpx
import orjson
from cachetools import TLRUCache, cached

from common import times
from common.runtime.jobs.deliveries import GiveUp, TryLater, retry_after

TIMEOUT_SECONDS = 20
# Apple takes connections that come and go for an attack.
IDLE_SECONDS = 3600
LONGEST_BODY = 64 * 1024
# The least pause before another try. Apple and Google both forbid a quicker one.
AFTER_A_429 = timedelta(minutes=1)
_CLOSED = (httpx.ReadError, httpx.WriteError, httpx.RemoteProtocolError)
# A client that speaks HTTP/2 loses requests if threads share it.
_this_thread = threading.local()


class TokenGone(GiveUp):
    """The service no longer knows the token. It is dropped, unless it was registered after `since`."""

    def __init__(self, reason: str, since: datetime) -> None:
        super().__init__(reason)
        self.since = since


class Reply(NamedTuple):
    status: int
    headers: httpx.Headers
    body: dict[str, Any]  # empty unless it was a JSON object

    @property
    def is_success(self) -> bool:
        return httpx.codes.is_success(self.status)

    def not_before(self, least: timedelta) -> datetime:
        return max(times.now() + least, retry_after(self.headers.get("retry-after", "")) or times.now())

    def check(self, text: str, after_a_5xx: timedelta = timedelta()) -> str:
        """Return the text if the push was accepted. Only a service that limits us or has failed gets another try."""
        if self.status == 429 or self.status >= 500:
            raise TryLater(text, self.not_before(AFTER_A_429 if self.status == 429 else after_a_5xx))
        if not self.is_success:
            raise GiveUp(text)
        return text

    def describe(self, reason: object, causes: Mapping[str, str]) -> str:
        """The status, the service's word for it, and the likely cause that `causes` has for either."""
        word = reason if isinstance(reason, str) and re.fullmatch("[A-Za-z_]{1,60}", reason) else ""
        cause = causes.get(word) or causes.get(str(self.status))
        return f"{self.status} {word}".strip() + (f": {cause}" if cause else "")


def cached_token(make: Callable[..., tuple[str, datetime]]) -> Any:
    """Keep a token until the time that comes with it, since each service objects to getting a new one too often.

    That goes by the wall clock, as the token's own times do. Threads that need the same one wait for the first.
    """
    tokens: Any = TLRUCache(256, lambda key, made, now: made[1], lambda: times.now())
    return cached(tokens, condition=threading.Condition())(make)


def post(url: str, headers: Mapping[str, str], content: bytes) -> Reply:
    """Raise TryLater if there is no reply."""
    was_open = hasattr(_this_thread, "client")
    try:
        return _exchange(url, headers, content)
    except (httpx.HTTPError, OSError) as error:
        close_connection()
        # That the other side has closed an idle HTTP/2 connection shows only when it is next used.
        if was_open and isinstance(error, _CLOSED):
            return post(url, headers, content)
        # Only these texts are known to hold no URL, which would hold the token.
        detail = f": {error}" if isinstance(error, httpx.ConnectError | OSError) else ""
        raise TryLater(f"no answer, {type(error).__name__}{detail}") from None


def close_connection() -> None:
    if client := vars(_this_thread).pop("client", None):
        client.close()


def _exchange(url: str, headers: Mapping[str, str], content: bytes) -> Reply:
    if not hasattr(_this_thread, "client"):
        _this_thread.client = httpx.Client(
            http2=True,
            follow_redirects=False,
            headers={"accept-encoding": "identity"},
            timeout=TIMEOUT_SECONDS,
            limits=httpx.Limits(max_connections=10, keepalive_expiry=IDLE_SECONDS),
        )
    body, deadline = b"", time.monotonic() + TIMEOUT_SECONDS
    with _this_thread.client.stream("POST", url, headers=headers, content=content) as response:
        for part in response.iter_raw():
            if len(body := body + part) > LONGEST_BODY or time.monotonic() > deadline:
                break
    return Reply(response.status_code, response.headers, _object_in(body))


def _object_in(body: bytes) -> dict[str, Any]:
    try:
        found = orjson.loads(body)
    except ValueError:
        return {}
    return found if isinstance(found, dict) else {}

"""Background work on the event loop."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from common.db.database import OUTAGES
from common.errors import Unavailable

log = logging.getLogger(__name__)
# The loop holds its tasks only weakly.
_running: set[asyncio.Task[None]] = set()


class Mailbox:
    """Hands calls to an event loop from other threads, in order, waking it once for as many as have gathered."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop = loop
        self._calls: deque[tuple[Callable[..., None], tuple[Any, ...]]] = deque()
        self._woken = False

    def post(self, call: Callable[..., None], *args: Any, wake: bool = True) -> None:
        self._calls.append((call, args))
        if wake and not self._woken:
            self._woken = True
            self._loop.call_soon_threadsafe(self._empty)

    def _empty(self) -> None:
        self._woken = False
        while self._calls:
            call, args = self._calls.popleft()
            try:
                call(*args)
            except Exception:
                log.exception("%s failed", call)


mailbox_of = cache(Mailbox)


def spawn(work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
    """Run it once, and log its failure. Work that must go on belongs in `every`."""
    task = asyncio.ensure_future(work)
    _running.add(task)
    task.add_done_callback(_ended)
    return task


def _ended(task: asyncio.Task[None]) -> None:
    _running.discard(task)
    if not task.cancelled() and (error := task.exception()):
        log.error("%s failed", getattr(task.get_coro(), "__qualname__", "A task"), exc_info=error)


@contextmanager
def surviving(what: str) -> Iterator[None]:
    """For work that will be tried again: log its failure, and carry on."""
    try:
        yield
    except (*OUTAGES, Unavailable) as error:
        log.debug("%s waits for the database: %s", what, error)
    except Exception:
        log.exception("%s failed", what)


def every(seconds: float, work: Callable[[], Awaitable[None]]) -> asyncio.Task[None]:
    """Repeat `work` with a pause between runs, whatever it raises."""

    async def repeat() -> None:
        while True:
            with surviving(getattr(work, "__qualname__", str(work))):
                await work()
            await asyncio.sleep(seconds)

    return spawn(repeat())

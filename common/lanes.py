"""The threads on which Django runs. Each keeps one database connection, so the lanes are also the pool.

Work starts in a quick lane. Anything that turns out to be slow, such as hashing a password, calls `move_to`
before it has changed anything, and is run again from the top in another lane. So slow work never holds up moves.
"""

import asyncio
import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import copy_context
from queue import SimpleQueue
from threading import Thread, local
from typing import Any, TypeVar

from django.db import connections
from django.db.backends.signals import connection_created
from django.dispatch import receiver

from common import database, tasks
from common.errors import Unavailable, gettext_noop

T = TypeVar("T")
_thread = local()
_awaited: set[asyncio.Future[Any]] = set()
_refusing = False
# A connection that has rested for this long is looked at before it is used.
IDLE_SECONDS = 0.1
Job = tuple[asyncio.Future[Any], Callable[..., Any], tuple[Any, ...]]


class Lane:
    """A lane that is `seldom` used gives its connections back after each job."""

    def __init__(
        self, name: str, threads: int, most_waiting: float = math.inf, quick: bool = False, seldom: bool = False
    ) -> None:
        self.room = threads + most_waiting
        self.quick, self.seldom = quick, seldom
        self.jobs: SimpleQueue[Job] = SimpleQueue()
        self._unstarted = [Thread(target=self._work, name=name, daemon=True) for _ in range(threads)]

    def submit(self, job: Job) -> None:
        while self._unstarted:
            self._unstarted.pop().start()
        self.jobs.put(job)

    def _work(self) -> None:
        _thread.lane, idle_since = self, 0.0
        while True:
            result, work, args = self.jobs.get()
            if not result.done():
                mailbox = tasks.mailbox_of(result.get_loop())
                outcome = self._attempt(work, args, time.monotonic() - idle_since)
                with suppress(RuntimeError):  # The loop has closed.
                    mailbox.post(_settle, result, *outcome)
                idle_since = time.monotonic()

    def _attempt(
        self, work: Callable[..., Any], args: tuple[Any, ...], idle: float
    ) -> tuple[Any, BaseException | None]:
        try:
            database.drop_dead_connection(ask=idle > IDLE_SECONDS)
            return work(*args), None
        except BaseException as error:
            return None, error
        finally:
            if self.seldom:
                with tasks.surviving("Closing a connection"):
                    connections.close_all()


def _settle(result: asyncio.Future[Any], value: Any, error: BaseException | None) -> None:
    if not result.done():
        result.set_exception(error) if error else result.set_result(value)


# SQLite has one writer, and lets rivals sleep and retry in no order. A queue is both fairer and faster.
QUICK = Lane("quick", 1 if connections["default"].vendor == "sqlite" else 4, quick=True)
SLOW = Lane("slow", 4)


class _Moved(BaseException):
    """Not an Exception, so that it passes Django's and DRF's error handlers."""

    def __init__(self, lane: Lane) -> None:
        self.lane = lane


def is_quick() -> bool:
    return hasattr(_thread, "lane") and _thread.lane.quick


def move_to(lane: Lane) -> None:
    """Leave a quick lane. Anywhere else, such as in a management command, carry on."""
    if is_quick() and _thread.lane is not lane:
        raise _Moved(lane)


@receiver(connection_created)
def _limit_waiting(connection: Any, **signal: Any) -> None:
    """A lock that a frozen process holds must not fill a quick lane, nor may such a lane hold one for ever."""
    if connection.vendor == "postgresql" and is_quick():
        connection.configure(lock_timeout="2s", idle_in_transaction_session_timeout="10s")


async def run(work: Callable[..., T], *args: Any, lane: Lane = QUICK) -> T:
    if _refusing:
        raise Unavailable
    if lane.room <= 0:
        raise Unavailable(gettext_noop("The server has too much of this work waiting. Try again in a moment."))
    lane.room -= 1
    _awaited.add(result := start(work, *args, lane=lane))
    try:
        return await result
    except _Moved as moved:
        next_lane = moved.lane
    finally:
        lane.room += 1
        _awaited.discard(result)
    return await run(work, *args, lane=next_lane)


def start(work: Callable[..., T], *args: Any, lane: Lane) -> asyncio.Future[T]:
    """`run`, for work that `refusing` must leave alone."""
    result = asyncio.get_running_loop().create_future()
    lane.submit((result, copy_context().run, (work, *args)))
    return result


@contextmanager
def refusing() -> Iterator[None]:
    """While the database hangs, answer Unavailable at once: to new work, and to all who are waiting."""
    global _refusing
    _refusing = True
    for result in _awaited:
        _settle(result, None, Unavailable())
    try:
        yield
    finally:
        _refusing = False

"""A lane: a few threads, and the work that waits for them. `common.lanes` declares each one, and hands them work."""

import asyncio
import logging
import math
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from enum import IntEnum
from functools import partial
from threading import Condition, Thread, local
from typing import Any, NamedTuple

from django.db import connections

from common import database, metrics, tasks, together
from common.errors import Overloaded

log = logging.getLogger(__name__)
# A connection that has rested for this long is looked at before it is used, and after the second it is given back.
IDLE_SECONDS = 0.1
UNUSED_SECONDS = 30
# Work that has not had to wait is done even if its client has left: it may have meant to send and go.
BRIEF_SECONDS = 0.05
_SWEEP_SECONDS = 0.05
_QUIET_SECONDS = 10
this_thread = local()
HasLeft = Callable[[], bool] | None


class Rank(IntEnum):
    """Who goes first."""

    TIMED_MOVE = 0
    MOVE = 1
    OTHER = 2


class Job(NamedTuple):
    result: asyncio.Future[Any]
    work: Callable[..., Any]
    args: tuple[Any, ...]
    rank: Rank = Rank.OTHER
    has_left: HasLeft = None
    queued_at: float = 0


class Lane:
    """Work that has waited for `patience` seconds is refused. Once half of that has passed, so are newcomers.

    A lane that is `seldom` used gives its connections back after each job. A thread takes up to `at_once` moves
    together, so that they share their round trips.
    """

    def __init__(
        self,
        name: str,
        threads: int,
        most_waiting: float = math.inf,
        quick: bool = False,
        seldom: bool = False,
        patience: float = math.inf,
        at_once: int = 1,
    ) -> None:
        self.name, self.room, self.patience, self.at_once = name, threads + most_waiting, patience, at_once
        self.quick, self.seldom = quick, seldom
        self.refused_at = -math.inf
        self._waiting: list[deque[Job]] = [deque() for _ in Rank]
        self._changed = Condition()
        self._unstarted = [Thread(target=self._work, name=name, daemon=True) for _ in range(threads)]
        self._waking_on: asyncio.AbstractEventLoop | None = None
        self._sweeping_on: asyncio.AbstractEventLoop | None = None
        self._waits = metrics.LANE_WAITS.labels(name)
        self._refusals = {reason: metrics.LANE_REFUSALS.labels(name, reason) for reason in ("full", "waited", "left")}

    def is_behind(self, rank: Rank = Rank.OTHER) -> bool:
        """Whether the work that would go before one of this rank has waited too long already."""
        recently = time.monotonic() - self.patience / 2
        with self._changed:
            return any(queue and queue[0].queued_at < recently for queue in self._waiting[: rank + 1])

    def refusal(self, reason: str) -> Overloaded:
        if (now := time.monotonic()) > self.refused_at + _QUIET_SECONDS:
            log.warning("The %s lane has more work than it can do, and refuses some.", self.name)
        self.refused_at = now
        self._refusals[reason].inc()
        return Overloaded()

    def submit(self, job: Job) -> None:
        """The threads hear of it at the end of this turn of the loop, along with whatever else has arrived."""
        job = Job(*job[:5], queued_at=time.monotonic())
        self._waiting[job.rank].append(job)
        if (loop := job.result.get_loop()) is not self._waking_on:
            self._waking_on = loop
            loop.call_soon(self._wake, loop)

    def _wake(self, loop: asyncio.AbstractEventLoop) -> None:
        self._waking_on = None
        while self._unstarted:
            self._unstarted.pop().start()
        with self._changed:
            self._changed.notify()
        if self.patience < math.inf and loop is not self._sweeping_on:
            self._sweeping_on = loop
            loop.call_later(_SWEEP_SECONDS, self._sweep, loop)

    def _sweep(self, loop: asyncio.AbstractEventLoop) -> None:
        """On the loop, since the threads may all be stuck."""
        long_ago = time.monotonic() - self.patience
        with self._changed:
            for queue in self._waiting:
                while queue and queue[0].queued_at < long_ago:
                    _answer(queue.popleft(), None, self.refusal("waited"))
            self._sweeping_on = loop if any(self._waiting) else None
        if self._sweeping_on:
            loop.call_later(_SWEEP_SECONDS, self._sweep, loop)

    def _take(self) -> list[Job]:
        """Nothing, if nothing comes for a long while."""
        timed, untimed, others = self._waiting
        with self._changed:
            if not self._changed.wait_for(lambda: timed or untimed or others, UNUSED_SECONDS):
                return []
            jobs: list[Job] = []
            while len(jobs) < self.at_once and (moves := timed or untimed):
                jobs.append(moves.popleft())
            jobs = jobs or [others.popleft()]
            if timed or untimed or others:
                self._changed.notify()
        return jobs

    def _work(self) -> None:
        this_thread.lane, idle_since = self, 0.0
        while True:
            is_unused = not (jobs := self._take())
            jobs = [job for job in jobs if self._is_wanted(job)]
            with tasks.surviving("Looking at a connection"):
                database.drop_dead_connection(ask=time.monotonic() - idle_since > IDLE_SECONDS)
            if len(jobs) == 1:
                _do(jobs[0])
            else:
                together.run(partial(_do, job) for job in jobs)
            if self.seldom or is_unused:
                with tasks.surviving("Closing a connection"):
                    connections.close_all()
            idle_since = time.monotonic()
            del jobs  # An idle thread would keep the last answers in memory.

    def _is_wanted(self, job: Job) -> bool:
        self._waits.observe(waited := time.monotonic() - job.queued_at)
        if waited > BRIEF_SECONDS and job.has_left and job.has_left():
            self._refusals["left"].inc()
            _tell_the_loop(job, job.result.cancel)
            return False
        return not job.result.done()


def _do(job: Job) -> None:
    try:
        _answer(job, job.work(*job.args), None)
    except BaseException as error:
        _answer(job, None, error)


def _answer(job: Job, value: Any, error: BaseException | None) -> None:
    _tell_the_loop(job, settle, job.result, value, error)


def _tell_the_loop(job: Job, call: Callable[..., Any], *args: Any) -> None:
    with suppress(RuntimeError):  # The loop has closed.
        tasks.mailbox_of(job.result.get_loop()).post(call, *args)


def settle(result: asyncio.Future[Any], value: Any, error: BaseException | None) -> None:
    if not result.done():
        result.set_exception(error) if error else result.set_result(value)

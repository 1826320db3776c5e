"""A lane: a few threads, and the work that waits for them. `lanes` declares each one, and hands them work."""

import asyncio
import logging
import math
import time
from collections import deque
from collections.abc import Callable
from contextlib import nullcontext, suppress
from enum import IntEnum
from functools import partial
from queue import Empty, SimpleQueue
from threading import Event, Lock, Thread, local
from typing import Any, NamedTuple

from django.db import connections

from common import metrics
from common.db import database
from common.errors import Overloaded
from common.runtime import batching, interpreter, tasks

log = logging.getLogger(__name__)
# A connection that has rested for this long is looked at before it is used, and after the second it is given back.
IDLE_SECONDS = 0.1
UNUSED_SECONDS = 30
# Work that has not had to wait is done even if its client has left: it may have meant to send and go.
BRIEF_SECONDS = 0.05
_SWEEP_SECONDS = 0.05
_SHORT_LINE = 100
# Refusals are logged when they begin: after this long without any.
_QUIET_SECONDS = 10
# A thread that has more to do works for this long, and then lets the loop catch up.
_STRETCH_SECONDS = 0.01
this_thread = local()
HasLeft = Callable[[], bool] | None


class Rank(IntEnum):
    """Who goes first."""

    TIMED_MOVE = 0
    MOVE = 1
    # Anything else from someone who has just moved.
    PLAYER = 2
    OTHER = 3


class Call(NamedTuple):
    result: asyncio.Future[Any]
    work: Callable[..., Any]
    args: tuple[Any, ...]
    rank: Rank = Rank.OTHER
    has_left: HasLeft = None
    queued_at: float = 0
    taken_before: int = 0


class Lane:
    """Work that has waited for `patience` seconds is refused. So are newcomers who would wait half as long.

    A lane that is `seldom` used gives its connections back after each call. A thread takes up to `at_once` moves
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
        self.threads, self.quick, self.seldom = threads, quick, seldom
        # `threads` is lowered while the database is short of connections.
        self.most_threads = threads
        self.refused_at = -math.inf
        self._waiting: list[deque[Call]] = [deque() for _ in Rank]
        # `_places` is how many may be ahead of a newcomer of each rank.
        self._taken, self._places = 0, [math.inf for _ in Rank]
        # The loop only adds to the queues, and rings. The lock is for those who take from them.
        self._bell: SimpleQueue[None] = SimpleQueue()
        self._taking = Lock()
        self._unstarted = [Thread(target=self._work, args=[n], name=name, daemon=True) for n in range(threads)]
        self._waking_on: asyncio.AbstractEventLoop | None = None
        self._sweeping_on: asyncio.AbstractEventLoop | None = None
        self._waits = metrics.LANE_WAITS.labels(name)
        self._refusals = {reason: metrics.LANE_REFUSALS.labels(name, reason) for reason in ("full", "waited", "left")}

    @property
    def length(self) -> int:
        return sum(map(len, self._waiting))

    def is_behind(self, rank: Rank = Rank.OTHER, margin: float = 1) -> bool:
        """Whether new work of this rank would wait too long. Better ranks count double: more of them will come."""
        ahead = 2 * sum(map(len, self._waiting[:rank])) + len(self._waiting[rank])
        return ahead * margin > self._places[rank]

    def refusal(self, reason: str) -> Overloaded:
        if (now := time.monotonic()) > self.refused_at + _QUIET_SECONDS:
            log.warning("The %s thread pool has more work than it can do, and refuses some.", self.name)
        self.refused_at = now
        self._refusals[reason].inc()
        return Overloaded()

    def submit(self, call: Call) -> None:
        """The threads hear of it at the end of this turn of the loop, along with whatever else has arrived."""
        call = call._replace(queued_at=time.monotonic(), taken_before=self._taken)
        self._waiting[call.rank].append(call)
        if (loop := call.result.get_loop()) is not self._waking_on:
            self._waking_on = loop
            loop.call_soon(self._wake, loop)

    def _wake(self, loop: asyncio.AbstractEventLoop) -> None:
        self._waking_on = None
        while self._unstarted:
            self._unstarted.pop().start()
        self._ring()
        if self.patience < math.inf and loop is not self._sweeping_on:
            self._sweeping_on = loop
            loop.call_later(_SWEEP_SECONDS, self._sweep, loop)

    def _ring(self) -> None:
        if self._bell.empty():
            self._bell.put(None)

    def _sweep(self, loop: asyncio.AbstractEventLoop) -> None:
        """On the loop, since the threads may all be stuck."""
        now, places = time.monotonic(), math.inf
        with self._taking:
            for rank, queue in zip(Rank, self._waiting, strict=True):
                while queue and now - queue[0].queued_at > self.patience:
                    _answer(queue.popleft(), None, self.refusal("waited"))
                self._places[rank] = places = min(places, self._places_behind(queue[0], now)) if queue else places
            self._sweeping_on = loop if any(self._waiting) else None
        if self._sweeping_on:
            loop.call_later(_SWEEP_SECONDS, self._sweep, loop)

    def _places_behind(self, first: Call, now: float) -> float:
        """How many calls can be started in time, at the pace kept since the first in line came."""
        waited, taken = now - first.queued_at, self._taken - first.taken_before
        if waited > self.patience * 3 / 4:
            return 0
        # A short line or a short while says too little about the pace.
        return max(_SHORT_LINE, taken / waited * self.patience / 2) if waited > _SWEEP_SECONDS else math.inf

    def _take(self) -> list[Call]:
        """Nothing, if nothing comes for a long while."""
        timed, untimed, players, others = self._waiting
        calls: list[Call] = []
        while not calls:
            try:
                self._bell.get(timeout=UNUSED_SECONDS)
            except Empty:
                return []
            with self._taking:
                while len(calls) < self.at_once and (moves := timed or untimed):
                    calls.append(moves.popleft())
                if not calls and (rest := players or others):
                    calls.append(rest.popleft())
                self._taken += len(calls)
        if any(self._waiting):
            self._ring()
        return calls

    def _work(self, number: int) -> None:
        this_thread.lane, idle_since, busy = self, 0.0, 0.0
        while True:
            while number >= self.threads:
                with tasks.surviving("Closing a connection"):
                    connections.close_all()
                time.sleep(1)
            calls, began = self._take(), time.monotonic()
            with tasks.surviving("Looking at a connection"):
                database.drop_dead_connection(ask=began - idle_since > IDLE_SECONDS)
            if len(wanted := [call for call in calls if self._is_wanted(call)]) == 1:
                with nullcontext() if self.quick else interpreter.giving_way():
                    _do(wanted[0])
            else:
                batching.run(partial(_do, call) for call in wanted)
            if self.seldom or not calls:
                with tasks.surviving("Closing a connection"):
                    connections.close_all()
            idle_since = time.monotonic()
            busy = busy + idle_since - began if calls and any(self._waiting) else 0
            if busy > _STRETCH_SECONDS:
                _let_the_loop_catch_up(calls[0])
                busy = 0
            del calls, wanted  # An idle thread would keep the last answers in memory.

    def _is_wanted(self, call: Call) -> bool:
        self._waits.observe(waited := time.monotonic() - call.queued_at)
        if waited > BRIEF_SECONDS and call.has_left and call.has_left():
            self._refusals["left"].inc()
            _tell_the_loop(call, call.result.cancel)
            return False
        return not call.result.done()


def _let_the_loop_catch_up(call: Call) -> None:
    """The loop gives up the interpreter lock at every read and write, so busy threads would starve it.

    Requests would then wait unseen in the kernel, where nothing can refuse them.
    """
    _tell_the_loop(call, (caught_up := Event()).set)
    caught_up.wait(1)


def _do(call: Call) -> None:
    try:
        _answer(call, call.work(*call.args), None)
    except BaseException as error:
        _answer(call, None, error)


def _answer(call: Call, value: Any, error: BaseException | None) -> None:
    _tell_the_loop(call, settle, call.result, value, error)


def _tell_the_loop(call: Call, do: Callable[..., Any], *args: Any) -> None:
    with suppress(RuntimeError):  # The loop has closed.
        tasks.mailbox_of(call.result.get_loop()).post(do, *args)


def settle(result: asyncio.Future[Any], value: Any, error: BaseException | None) -> None:
    if not result.done():
        result.set_exception(error) if error else result.set_result(value)

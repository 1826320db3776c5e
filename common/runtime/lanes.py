"""Every lane on which Django runs. Each thread keeps one database connection, so the lanes are also the pool.

A request's route picks its lane. Work that turns out to be slow, such as a long replay, calls `move_to`, and is run
again from the top in another lane. So slow work does not hold up moves. Work that has committed anything stays put.
Work that has an owner first waits for a place in their share of the lane, so that nobody can fill one alone.
"""

import asyncio
import math
import os
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from typing import Any, TypeVar

from django.db import connections
from django.db.backends.signals import connection_created
from django.dispatch import receiver

from common import metrics
from common.db import commits
from common.errors import Overloaded, RateLimited, Unavailable
from common.runtime.shares import Owner, Place
from common.runtime.threads import BRIEF_SECONDS, Call, HasLeft, Lane, Rank, settle, this_thread

T = TypeVar("T")

if connections["default"].vendor == "sqlite":
    # SQLite has one writer, and lets rivals sleep and retry in no order. A queue is both fairer and faster.
    MOVES = QUICK = QUICK_MATCHES = Lane("quick", 1, quick=True, patience=1, at_once=32)
else:
    # Moves that need one statement and no lock. The others go on to QUICK, and come first there.
    MOVES = Lane("moves", 2, quick=True, patience=1, at_once=32)
    QUICK = Lane("quick", 4, quick=True, patience=1)
    # These take turns at one lock.
    QUICK_MATCHES = Lane("quick-match", 4, quick=True, patience=1.5)
# Pages, the admin, and the API's rare and slowish calls.
SLOW = Lane("slow", 3, patience=5)
# A hash takes a whole core.
PASSWORDS = Lane("passwords", min(2, max(1, (os.cpu_count() or 1) // 2)), patience=5)
# An issuer that hangs must hold up nothing but its own sign-ins.
ISSUERS = Lane("openid", 4, most_waiting=100, seldom=True, patience=10)
# Work whose cost grows with a log's length.
REPLAYS = Lane("replays", 1, patience=5)
# Tables that take seconds have a lane apart from those that take a fraction of one.
SOLVER = Lane("solver", 1, most_waiting=200, patience=20)
HEAVY_SOLVER = Lane("solver-heavy", 1, most_waiting=50, seldom=True, patience=60)
# A move that waits for a table must not wait behind anonymous questions too.
COLD_MOVES = Lane("hops", 1, seldom=True, patience=20)

# The server's own work is never refused: each of its loops waits for one call before it hands over the next.
CLOCK = Lane("clock", 1)
PROBES = Lane("probes", 1)
# Short calls: timeouts, making up for lost broadcasts, and the job queue's leases.
UPKEEP = Lane("upkeep", 3, quick=True)
# Long work, a step at a time: jobs, and the parts of streamed answers.
BACKGROUND = Lane("background", 3)

# Each with its rank, and the time since which it has been in the lanes.
_awaited: dict[asyncio.Future[Any], tuple[Rank, float]] = {}
# The moves that have gone on to another lane, each with its match.
_slow_moves: dict[asyncio.Future[None], str] = {}
_done_before: ContextVar[frozenset[Hashable]] = ContextVar("done_before", default=frozenset())
_refusing = False
_failed_at = -math.inf


class Moved(BaseException):
    """Not an Exception, so that it passes Django's and DRF's error handlers."""

    def __init__(self, lane: Lane) -> None:
        self.lane = lane


def fit(connections: int) -> bool:
    """Use at most this many threads, since each has a connection. Return False if that is less than one a lane."""
    threads = {lane: lane.most_threads for lane in globals().values() if isinstance(lane, Lane)}
    while sum(threads.values()) > max(connections, len(threads)):
        # Of two lanes of one size, the later gives way, since moves come first.
        threads[max(reversed(threads), key=threads.__getitem__)] -= 1
    for lane, count in threads.items():
        lane.threads = count
    return connections >= len(threads)


def is_quick() -> bool:
    return hasattr(this_thread, "lane") and this_thread.lane.quick


def move_to(lane: Lane) -> None:
    """Start this work again in `lane`, if it is in a quick one and has committed nothing. Otherwise carry on here."""
    if is_quick() and this_thread.lane is not lane and not commits.made.get():
        raise Moved(lane)


def step_aside() -> None:
    """For a move that needs several round trips, or may wait for a lock: the moves beside it must not."""
    if getattr(this_thread, "lane", None) is MOVES:
        move_to(QUICK)


def is_first_time(step: Hashable) -> bool:
    """False if this work took the step before it changed lanes."""
    if not hasattr(this_thread, "lane"):
        return True
    done = _done_before.get()
    _done_before.set(done | {step})
    return step not in done


@receiver(connection_created)
def _limit_waiting(connection: Any, **signal: Any) -> None:
    """A frozen process's lock must not fill a quick lane or stop the jobs, nor may a lane keep one for ever."""
    if connection.vendor == "postgresql" and hasattr(this_thread, "lane"):
        waiting = {"lock_timeout": "2s"} if is_quick() or this_thread.lane is BACKGROUND else {}
        connection.configure(**waiting, idle_in_transaction_session_timeout="10s" if is_quick() else "30s")


def refusal(lane: Lane, rank: Rank = Rank.OTHER, margin: float = 1) -> Unavailable | None:
    """Why such work would not be taken now. A caller that asks ahead of `run` leaves a `margin` for others like it."""
    if _refusing:
        return Unavailable()
    if lane.room <= 0 or lane.is_behind(rank, margin) or (lane.quick and rank > Rank.MOVE and _makes_way(lane)):
        return lane.refusal("full")
    return None


def _makes_way(lane: Lane) -> bool:
    """Reads and new matches share the processor with moves, so they are refused while those wait."""
    return lane.patience < math.inf and MOVES.is_behind(Rank.MOVE)


async def run(
    work: Callable[..., T],
    *args: Any,
    lane: Lane = QUICK,
    rank: Rank = Rank.OTHER,
    has_left: HasLeft = None,
    owner: Owner | None = None,
    match: str | None = None,
) -> T:
    """If the work has to wait, and `has_left` then says that its client has gone, the caller is cancelled.

    Only the server's own work has no `owner`. A move names its `match`.
    """
    in_context, arrived, answered = copy_context().run, 0.0, None
    in_context(commits.made.set, False)
    try:
        while True:
            # Players must not keep newcomers from signing in, or from the solver.
            rank = Rank.OTHER if rank is Rank.PLAYER and not lane.quick else rank
            place = Place(owner, lane, rank) if owner else None
            try:
                waited = await _enter(lane, rank, place, has_left)
                # Neither waiting for one's own share nor slow work says anything about the server, or holds its clocks.
                arrived = arrived + waited if arrived else time.monotonic()
                arrival = (rank if lane.quick else Rank.OTHER, arrived)
                return await _await_in(lane, Call(_future(), in_context, (work, *args), rank, has_left), arrival)
            except Moved as moved:
                lane = moved.lane
                if match and rank <= Rank.MOVE and not answered:
                    _slow_moves[answered := _future()] = match
            finally:
                if place:
                    place.leave()
    except Overloaded:
        if rank <= Rank.MOVE:
            note_failure()
        raise
    finally:
        if answered:
            del _slow_moves[answered]
            answered.set_result(None)


async def _enter(lane: Lane, rank: Rank, place: Place | None, has_left: HasLeft) -> float:
    """Wait for the owner's turn, and return the seconds. A refusal is their own doing, unless the lane is full."""
    if refused := refusal(lane, rank):
        raise refused
    try:
        waited = await place.take() if place else 0
    except TimeoutError:
        if refused := refusal(lane, rank):
            raise refused from None
        metrics.LIMITED.labels("share").inc()
        raise RateLimited(1) from None
    if waited > BRIEF_SECONDS and has_left and has_left():
        raise asyncio.CancelledError
    if waited and (refused := refusal(lane, rank)):
        raise refused
    return waited


async def _await_in(lane: Lane, call: Call, arrival: tuple[Rank, float]) -> Any:
    lane.room -= 1
    _awaited[call.result] = arrival
    lane.submit(call)
    try:
        return await call.result
    finally:
        lane.room += 1
        del _awaited[call.result]


def start(work: Callable[..., T], *args: Any, lane: Lane) -> asyncio.Future[T]:
    """`run`, for work that `refusing` must leave alone."""
    lane.submit(Call(result := _future(), copy_context().run, (work, *args)))
    return result


def _future() -> asyncio.Future[Any]:
    return asyncio.get_running_loop().create_future()


def longest_wait(rank: Rank) -> float:
    """The seconds for which any work of this rank, or a better one, has gone unanswered in the quick lanes."""
    now = time.monotonic()
    return now - min((arrived for its_rank, arrived in _awaited.values() if its_rank <= rank), default=now)


async def wait_for_slow_moves(match: str) -> None:
    """Only for those that are under way now, so that sending more and more holds no clock."""
    if moves := [answered for answered, its_match in _slow_moves.items() if its_match == match]:
        await asyncio.wait(moves)


def note_failure() -> None:
    """Someone is being answered 503 through no fault of theirs."""
    global _failed_at
    _failed_at = time.monotonic()


def have_failed_players(since: float) -> bool:
    """Whether anyone may have been kept from seeing a match, or moving in it, since this monotonic time."""
    return MOVES.is_behind() or QUICK.is_behind() or max(MOVES.refused_at, QUICK.refused_at, _failed_at) >= since


@contextmanager
def refusing() -> Iterator[None]:
    """While the database hangs, answer Unavailable at once: to new work, and to all who are waiting."""
    global _refusing
    _refusing = True
    for result in _awaited:
        settle(result, None, Unavailable())
    try:
        yield
    finally:
        _refusing = False

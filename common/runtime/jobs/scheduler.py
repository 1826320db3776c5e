"""One loop for each process, which starts a worker when its queue has rows that are due.

A commit that adds rows wakes the loop. It also looks at every queue every two seconds, in one query, for rows that
another process left and for the metrics.
"""

import asyncio
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Count, Min, Q, QuerySet, Value

from common import metrics, times
from common.db import database
from common.runtime import lanes, tasks
from common.runtime.jobs.worker import POLL_SECONDS, Worker

SLOW_POLL_SECONDS = 2


class Backlog(NamedTuple):
    """What waits for one worker."""

    name: str
    waiting: int
    oldest: datetime
    next_due: datetime


def backlog(rows: QuerySet[Any], name: str, since: str = "created_at", due: str = "due_at") -> QuerySet[Any]:
    """The query for a `Backlog` for each value of the column `name`. A row waits from `since`, and may run at `due`."""
    waiting = Count(since, filter=Q(**{f"{since}__lte": times.now()}))
    return rows.order_by().values_list(name).annotate(waiting=waiting, oldest=Min(since), next_due=Min(due))


class Queue:
    """A table of work. `backlogs` gives its queries, and `worker_for` a name's worker, if this server has one."""

    def __init__(
        self, backlogs: Callable[[], list[QuerySet[Any]]], worker_for: Callable[[str], Worker[Any] | None]
    ) -> None:
        self.backlogs, self.worker_for = backlogs, worker_for
        self._names: set[str] = set()
        queues.append(self)

    def wake(self) -> None:
        """From any thread, in the transaction that adds rows. A management command leaves them to the slow poll."""
        if scheduler := _scheduler:
            database.after_commit(lambda: scheduler.mailbox.post(scheduler.wake, self))

    def report(self, backlogs: Collection[Backlog]) -> None:
        self._names.update(found.name for found in backlogs)
        for name in self._names:
            waiting = [found for found in backlogs if found.name == name and found.waiting]
            metrics.JOBS_WAITING.labels(name).set(sum(found.waiting for found in waiting))
            ages = ((times.now() - found.oldest).total_seconds() for found in waiting)
            metrics.OLDEST_JOB.labels(name).set(max(ages, default=0))


queues: list[Queue] = []


def look(at: list[Queue]) -> dict[Queue, list[Backlog]]:
    """Read these queues' backlogs, in one query."""
    found: dict[Queue, list[Backlog]] = {queue: [] for queue in at}
    parts = [part.annotate(place=Value(place)) for place, queue in enumerate(at) for part in queue.backlogs()]
    for *columns, place in parts[0].union(*parts[1:], all=True) if parts else ():
        if (one := Backlog(*columns)).next_due:
            found[at[place]].append(one)
    return found


class Scheduler:
    def __init__(self) -> None:
        self.mailbox = tasks.mailbox_of(asyncio.get_running_loop())
        self._woken: set[Queue] = set()
        self._alarm = asyncio.Event()
        self._next_poll = 0.0

    def wake(self, queue: Queue) -> None:
        self._woken.add(queue)
        self._alarm.set()

    async def turn(self) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._alarm.wait(), self._next_poll - time.monotonic())
        self._alarm.clear()
        chosen, self._woken = [*self._woken], set()
        if time.monotonic() >= self._next_poll:
            chosen, self._next_poll = [*queues], time.monotonic() + SLOW_POLL_SECONDS
        for queue, backlogs in (await lanes.run(look, chosen, lane=lanes.UPKEEP)).items():
            queue.report(backlogs)
            for found in backlogs:
                if worker := queue.worker_for(found.name):
                    self._start_when_due(worker, (found.next_due - times.now()).total_seconds())

    def _start_when_due(self, worker: Worker[Any], seconds: float) -> None:
        if seconds <= 0:
            worker.start()
        else:
            self._next_poll = min(self._next_poll, time.monotonic() + seconds)


_scheduler: Scheduler | None = None


async def run(first: Callable[[], None]) -> None:
    """Start the loop, once the database has let `first` run."""
    global _scheduler
    while True:
        with tasks.surviving("Starting the job queue"):
            await lanes.run(first, lane=lanes.UPKEEP)
            _scheduler = Scheduler()
            tasks.every(POLL_SECONDS, _scheduler.turn)
            return
        await asyncio.sleep(SLOW_POLL_SECONDS)

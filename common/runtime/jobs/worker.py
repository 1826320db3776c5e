"""Deliver rows to the outside world at least once: after their commit, with retries, from any number of servers."""

import asyncio
import logging
import uuid
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from functools import partial
from typing import Any, Generic, TypeVar

from django.db import models, transaction
from django.utils.http import parse_http_date_safe

from common import metrics, times
from common.runtime import lanes, tasks

log = logging.getLogger(__name__)
POLL_SECONDS = 0.25
THREADS = 8
# A server that dies while sending leaves its jobs to the others after this long. A live one renews its leases.
LEASE = timedelta(seconds=30)
RENEW_AFTER = timedelta(seconds=10)
LONGEST_PAUSE = 3600
GIVE_UP_AFTER = timedelta(days=1)

# Sends one job, raising if it fails. It runs on a thread that has no database connection.
Sending = Callable[[], Any]


class GiveUp(Exception):
    """No later try can succeed. The reason is logged, so it must hold no address and nobody's text."""

    def __init__(self, reason: str | int) -> None:
        super().__init__(reason)


class TryLater(Exception):
    """Try again after the usual pause, or at `not_before` if that is later. This reason is logged too."""

    def __init__(self, reason: str | int, not_before: datetime | None = None) -> None:
        super().__init__(reason)
        self.not_before = not_before


def retry_after(header: str) -> datetime | None:
    """The time that a Retry-After names, in seconds or as a date, but no further off than the longest pause."""
    now = times.now()
    if header.isascii() and header.isdigit():
        seconds = float(header)
    elif date := parse_http_date_safe(header):
        seconds = date - now.timestamp()
    else:
        return None
    return now + timedelta(seconds=min(seconds, LONGEST_PAUSE))


class QueuedRow(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    created_at = models.DateTimeField()
    # While a worker has the job, this is the end of its lease, and shows that the lease is still its own.
    due_at = models.DateTimeField(db_index=True)
    attempts = models.SmallIntegerField(default=0)
    # What the sender asked for, on its way from `attempt` to `settle`.
    not_before: datetime | None = None

    class Meta:
        abstract = True
        default_permissions = ()

    @property
    def lifetime(self) -> timedelta:
        """How long it is worth sending. A kind that goes stale sooner overrides this."""
        return GIVE_UP_AFTER

    def is_expired(self, at: datetime | None = None) -> bool:
        return (at or times.now()) - self.created_at >= self.lifetime


P = TypeVar("P", bound=QueuedRow)


class Worker(Generic[P]):
    """`prepare` reads what a job needs from the database, and returns None if there is nothing to send.

    Workers that share a table each take `only` their own rows, and have a `name` for the log and the metrics.
    """

    def __init__(
        self, model: type[P], prepare: Callable[[P], Sending | None], *, only: models.Q | None = None, name: str = ""
    ) -> None:
        self._rows = model._default_manager.filter(only or models.Q())
        self._prepare, self._name = prepare, name or model.__name__
        # A process that is stopping does not wait for a lane's threads.
        self._senders = lanes.for_sending(self._name, THREADS)
        # Kept between calls of `deliver`, so that what was sent while the database was away is not sent again.
        self._unsettled: dict[asyncio.Future[tuple[P, bool]], P] = {}

    def start(self) -> None:
        tasks.every(POLL_SECONDS, self.deliver)

    async def deliver(self) -> None:
        """Keep the senders busy until nothing is due or under way."""
        while True:
            if ended := [sending for sending in self._unsettled if sending.done()]:
                await lanes.run(self.settle, [sending.result() for sending in ended], lane=lanes.COURIERS)
                for sending in ended:
                    del self._unsettled[sending]
            soon = times.now() + LEASE - RENEW_AFTER
            if ending := [job for job in self._unsettled.values() if job.due_at <= soon]:
                await lanes.run(self.renew, ending, lane=lanes.COURIERS)
            if free := THREADS - len(self._unsettled):
                for job, send in await lanes.run(self.claim, free, lane=lanes.COURIERS):
                    self._unsettled[lanes.start(self.attempt, job, send, lane=self._senders)] = job
            if not self._unsettled:
                return
            await asyncio.wait(self._unsettled, timeout=POLL_SECONDS, return_when=asyncio.FIRST_COMPLETED)

    def claim(self, most: int = 2 * THREADS) -> list[tuple[P, Sending | None]]:
        due = self._rows.filter(due_at__lte=times.now()).order_by("due_at")
        if not due.exists():
            return []
        with transaction.atomic():
            jobs, until = list(due.select_for_update(skip_locked=True)[:most]), times.now() + LEASE
            self._rows.filter(id__in=[job.id for job in jobs]).update(due_at=until)
            for job in jobs:
                job.due_at = until
            return [(job, self._prepared(job)) for job in jobs]

    def _prepared(self, job: P) -> Sending | None:
        """A job that cannot be prepared fails like one that cannot be sent, and holds up no other."""
        if job.is_expired():
            return partial(_fail, GiveUp("expired"))
        try:
            with transaction.atomic():
                return self._prepare(job)
        except (GiveUp, TryLater) as verdict:
            return partial(_fail, verdict)
        except Exception as error:
            log.exception("%s %s cannot be prepared", self._name, job.id)
            return partial(_fail, error)

    def renew(self, jobs: Sequence[P]) -> None:
        for job in jobs:
            if self.leased(job).update(due_at=(until := times.now() + LEASE)):
                job.due_at = until

    def attempt(self, job: P, send: Sending | None) -> tuple[P, bool]:
        """The job, and whether it is done with."""
        try:
            if send:
                send()
        except Exception as error:
            job.not_before = error.not_before if isinstance(error, TryLater) else None
            hopeless = isinstance(error, GiveUp) or job.is_expired() or job.is_expired(job.not_before)
            ending = " and is given up" if hopeless else ""
            log.warning("%s %s failed (%s)%s", self._name, job.id, _reason(error), ending)
            metrics.DELIVERIES.labels(self._name, "given_up" if hopeless else "failed").inc()
            return job, hopeless
        metrics.DELIVERIES.labels(self._name, "sent" if send else "needless").inc()
        return job, True

    def settle(self, outcomes: Sequence[tuple[P, bool]]) -> None:
        with transaction.atomic():
            self._rows.filter(id__in=[job.id for job, done in outcomes if done]).delete()
            for job in (job for job, done in outcomes if not done):
                usual = times.now() + timedelta(seconds=min(2**job.attempts, LONGEST_PAUSE))
                self.leased(job).update(due_at=max(usual, job.not_before or usual), attempts=job.attempts + 1)

    def leased(self, job: P) -> models.QuerySet[P]:
        """Its row, unless the lease ran out and another worker has taken it."""
        return self._rows.filter(id=job.id, due_at=job.due_at)


def _fail(error: Exception) -> None:
    raise error


def _reason(error: Exception) -> object:
    if isinstance(error, GiveUp | TryLater):
        return error
    # Only the kind of error: its text may hold an address or a URL with a password.
    return getattr(getattr(error, "response", None), "status_code", type(error).__name__)

"""Bring the database up to date. Servers that start together take turns, so it is done once."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, OperationalError, connection

from common.db import locks
from common.db.database import needs_migrating
from common.limits import counters
from config.env import WrongSetting
from games.store import triggers
from seeds import demo


def prepare_database(with_demo: bool = False) -> None:
    _check_connecting()
    # Opening a new SQLite file is itself a write, so there even the look waits its turn.
    if with_demo or connection.vendor == "sqlite" or _is_behind():
        with _alone():
            if _is_behind():
                call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
            if with_demo:
                demo.fill_if_empty()
    connection.close()


def check_redis() -> None:
    """A Redis that is away may come back. One that refuses us will go on doing so."""
    if settings.REDIS_URL:
        from redis import AuthenticationError, RedisError, ResponseError

        try:
            counters.ping()
        except (AuthenticationError, ResponseError) as error:
            raise WrongSetting("REDIS_URL", f"is refused by Redis: {str(error).rstrip('.')}") from None
        except RedisError:
            pass


def _check_connecting() -> None:
    if connection.vendor == "postgresql":
        try:
            connection.ensure_connection()
        except DatabaseError as error:
            raise OperationalError(*error.args) from error


def _is_behind() -> bool:
    # The triggers are missing if the last start was cut off between its migrations and the steps after them.
    return needs_migrating() or not triggers.are_installed()


@contextmanager
def _alone() -> Iterator[None]:
    if connection.vendor == "postgresql":
        with locks.for_session("migrate"):
            yield
    else:
        with open(f"{connection.settings_dict['NAME']}.lock", "w") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield

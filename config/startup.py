"""Bring the database up to date. Servers that start together take turns, so it is done once."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management import call_command
from django.db import connection

from common.database import needs_migrating
from games.store import locks, triggers
from seeds import demo


def prepare_database(with_demo: bool = False) -> None:
    # Opening a new SQLite file is itself a write, so there even the look waits its turn.
    if with_demo or connection.vendor == "sqlite" or _is_behind():
        with _alone():
            if _is_behind():
                call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
            if with_demo:
                demo.fill_if_empty()
    connection.close()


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

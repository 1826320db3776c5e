"""Small things that the ORM leaves to us."""

import logging
import select
from collections.abc import Callable
from threading import local
from typing import Any

from django.db import InterfaceError, OperationalError, connections
from django.db.migrations.executor import MigrationExecutor

# What the ORM raises when the database is down, too busy to answer, or unable to store.
OUTAGES = (OperationalError, InterfaceError)
log = logging.getLogger(__name__)
_thread = local()


def current() -> Any:
    """This thread's connection. Django's own look-up is slow enough to show in the cost of a move."""
    try:
        return _thread.connection
    except AttributeError:
        _thread.connection = connections["default"]
        return _thread.connection


def after_commit(call: Callable[[], None]) -> None:
    """Django's `on_commit`, without its checks when there is no transaction. A failure is logged, not raised."""
    if (connection := current()).in_atomic_block:
        return connection.on_commit(call, robust=True)
    try:
        call()
    except Exception:
        log.exception("%s failed after a commit", call)


def drop_dead_connection(ask: bool) -> None:
    """Close this thread's connection if it has gone or cannot write, so that the next query connects afresh."""
    connection = current()
    if (link := connection.connection) is None:
        return
    hung_up = connection.vendor == "postgresql" and (link.closed or (ask and _has_input(link.fileno())))
    if hung_up or connection.should_reconnect:
        connection.close()


def check_storing() -> None:
    """Raise an outage for as long as the disk is full or the database is read-only, once any write has found it so."""
    connection = current()
    connection.check_storing()


def _has_input(descriptor: int) -> bool:
    """An idle connection has nothing to read unless the server said goodbye. This costs no round trip."""
    poller = select.poll()
    poller.register(descriptor, select.POLLIN)
    return bool(poller.poll(0))


def needs_migrating() -> bool:
    executor = MigrationExecutor(connections["default"])
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))

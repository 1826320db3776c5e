"""Small things that the ORM leaves to us."""

import select
from typing import Any

from django.db import InterfaceError, OperationalError, connections
from django.db.migrations.executor import MigrationExecutor

# What the ORM raises when the database is down, too busy to answer, or unable to store.
OUTAGES = (OperationalError, InterfaceError)


def drop_dead_connection(ask: bool) -> None:
    """Close this thread's connection if it has gone or cannot write, so that the next query connects afresh."""
    connection: Any = connections["default"]
    if (link := connection.connection) is None:
        return
    hung_up = connection.vendor == "postgresql" and (link.closed or (ask and _has_input(link.fileno())))
    if hung_up or connection.should_reconnect:
        connection.close()


def check_storing() -> None:
    """Raise an outage for as long as the disk is full or the database is read-only, once any write has found it so."""
    connection: Any = connections["default"]
    connection.check_storing()


def _has_input(descriptor: int) -> bool:
    """An idle connection has nothing to read unless the server said goodbye. This costs no round trip."""
    poller = select.poll()
    poller.register(descriptor, select.POLLIN)
    return bool(poller.poll(0))


def needs_migrating() -> bool:
    executor = MigrationExecutor(connections["default"])
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))

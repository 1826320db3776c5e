"""Named locks across processes."""

import logging
import time
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import count

from django.db import connection, connections

from common.db import sql

log = logging.getLogger(__name__)


def for_transaction(name: str, shared: bool = False) -> None:
    """Hold a lock until the transaction ends.

    A `shared` lock excludes only those that are not. On SQLite, a transaction already excludes every other.
    """
    if connection.vendor == "postgresql":
        sql.execute(f"SELECT pg_advisory_xact_lock{'_shared' if shared else ''}(%s::bigint)", [key_of(name)])


@contextmanager
def for_session(name: str) -> Iterator[None]:
    """Hold a lock across transactions, on PostgreSQL.

    A second connection holds it, in one transaction: behind a pooler, a session's lock would outlive its owner.
    Waiting holds no connection of the pool's, so the waiters cannot starve the holder.
    """
    with closing(connections.create_connection("default")) as holder, holder.cursor() as cursor:
        holder.set_autocommit(False)
        for tries in count():
            if cursor.execute("SELECT pg_try_advisory_xact_lock(%s)", [key_of(name)]).fetchone()[0]:
                break
            holder.rollback()
            if tries % 100 == 10:
                log.warning("Waiting for another process to let go of the %r lock (%s).", name, key_of(name))
            time.sleep(0.1)
        cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        yield
        holder.rollback()


def key_of(name: str) -> int:
    return zlib.crc32(f"shutthebox:{name}".encode())

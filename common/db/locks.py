"""Named locks across processes, held to the end of a transaction."""

import zlib

from django.db import connection

from common.db import sql


def for_transaction(name: str, shared: bool = False) -> None:
    """A `shared` lock excludes only those that are not. On SQLite, a transaction already excludes every other."""
    if connection.vendor == "postgresql":
        sql.execute(f"SELECT pg_advisory_xact_lock{'_shared' if shared else ''}(%s::bigint)", [key_of(name)])


def key_of(name: str) -> int:
    return zlib.crc32(f"shutthebox:{name}".encode())

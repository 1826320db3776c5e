"""Behind a transaction pooler, each transaction may get another session, so nothing is left in one."""

import secrets
from contextlib import suppress
from typing import Any

from django.db import transaction
from django.db.backends.postgresql import base
from psycopg import errors

from common.db.backends.failures import NotAllowed, Storing
from common.db.commits import NotingCommits


class DatabaseWrapper(NotingCommits, Storing, base.DatabaseWrapper):
    pooled = False
    # Statements that `sql.transaction` is holding back.
    unsent: list[Any] | None = None
    _at_each_begin = ""

    def init_connection_state(self) -> None:
        super().init_connection_state()
        # A pooler greets its clients with a process id of its own making.
        with self.wrap_database_errors:
            (process,) = self.connection.execute("SELECT pg_backend_pid()").fetchone()
        self.pooled = process != self.connection.info.backend_pid

    def configure(self, **values: str) -> None:
        """Set parameters for this connection or, behind a pooler, for each of its transactions."""
        scope = "LOCAL" if self.pooled else "SESSION"
        statements = "; ".join(f"SET {scope} {name} = '{value}'" for name, value in values.items())
        if self.pooled:
            self._at_each_begin = statements
        else:
            with self.wrap_database_errors:
                self.connection.execute(statements)

    def _set_autocommit(self, autocommit: bool) -> None:
        super()._set_autocommit(autocommit)  # type: ignore[misc]
        if self._at_each_begin and self.pooled and not autocommit:
            with self.wrap_database_errors:
                self.connection.execute(self._at_each_begin)

    def chunked_cursor(self) -> Any:
        """Outside a transaction, a server-side cursor lives in the session."""
        return self.cursor() if self.pooled and self.get_autocommit() else super().chunked_cursor()

    def is_read_only(self, error: BaseException) -> bool:
        return isinstance(error, errors.ReadOnlySqlTransaction)

    def is_out_of_room(self, error: BaseException) -> bool:
        return isinstance(error, errors.DiskFull | errors.IoError)

    def is_not_allowed(self, error: BaseException) -> bool:
        return isinstance(error, errors.InsufficientPrivilege)

    def try_growing(self) -> None:
        # Unlogged, since PostgreSQL stops altogether if its own log runs out of room.
        # A role that may make no tables cannot tell, and finds out by the next write.
        with suppress(NotAllowed), transaction.atomic(self.alias), self.cursor() as cursor:
            cursor.execute(f"CREATE UNLOGGED TABLE stb_room_{secrets.token_hex(4)} AS SELECT generate_series(1, 8000)")
            transaction.set_rollback(True, self.alias)

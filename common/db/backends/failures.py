"""Notice when a database that still answers can store nothing, and when it can again."""

import logging
import math
import time
from typing import Any

from django.db import OperationalError
from django.db.utils import DatabaseErrorWrapper
from django.utils.functional import cached_property

log = logging.getLogger(__name__)
# Any thread may find this out, and it holds for them all.
_cannot_store = False
_recovered_at = -math.inf


class NotAllowed(OperationalError):
    """Some hosts take a role's rights away when it is over its quota."""


class Storing:
    """For a DatabaseWrapper."""

    _connected_at = -math.inf
    _refused_a_write = False

    def connect(self) -> None:
        self._connected_at, self._refused_a_write = time.monotonic(), False
        super().connect()  # type: ignore[misc]

    @property
    def should_reconnect(self) -> bool:
        """A session that began while the database was read-only may stay so, and a new one may reach another host."""
        return self._refused_a_write or self._connected_at < _recovered_at

    def is_not_allowed(self, error: BaseException) -> bool:
        return False

    def is_read_only(self, error: BaseException) -> bool:
        raise NotImplementedError

    def is_out_of_room(self, error: BaseException) -> bool:
        raise NotImplementedError

    def try_growing(self) -> None:
        """Write something that needs new room on the disk, and take it back. A small change may fit where it lands."""
        raise NotImplementedError

    @cached_property
    def wrap_database_errors(self) -> DatabaseErrorWrapper:
        return _Errors(self)

    def check_storing(self) -> None:
        """Raise OperationalError if a write has failed for the whole database, and still would."""
        global _cannot_store, _recovered_at
        if _cannot_store:
            self.try_growing()
            _cannot_store, _recovered_at = False, time.monotonic()
            log.warning("The database stores again.")


class _Errors(DatabaseErrorWrapper):
    """Django would make some of these an InternalError or a ProgrammingError, which are no outages."""

    wrapper: Storing

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> None:
        global _cannot_store
        if error is None:
            return
        if (read_only := self.wrapper.is_read_only(error)) or self.wrapper.is_out_of_room(error):
            if not _cannot_store:
                log.warning("The database cannot store, so this server is not ready: %r", str(error))
            _cannot_store, self.wrapper._refused_a_write = True, read_only
            raise OperationalError(*error.args) from error
        if self.wrapper.is_not_allowed(error):
            raise NotAllowed(*error.args) from error
        super().__exit__(kind, error, traceback)

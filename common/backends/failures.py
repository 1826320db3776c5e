"""Notice when a database that still answers can store nothing, and when it can again."""

import logging
from typing import Any

from django.db import OperationalError
from django.db.utils import DatabaseErrorWrapper
from django.utils.functional import cached_property

log = logging.getLogger(__name__)
# Any thread may find this out, and it holds for them all.
_cannot_store = False


class Storing:
    """For a DatabaseWrapper."""

    # Connecting afresh may reach a database that can be written to.
    should_reconnect = False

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
        global _cannot_store
        if _cannot_store:
            self.try_growing()
            _cannot_store = False
            log.warning("The database stores again.")


class _Errors(DatabaseErrorWrapper):
    wrapper: Storing

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> None:
        global _cannot_store
        if error and ((read_only := self.wrapper.is_read_only(error)) or self.wrapper.is_out_of_room(error)):
            if not _cannot_store:
                log.warning("The database cannot store, so this server is not ready: %r", str(error))
            _cannot_store, self.wrapper.should_reconnect = True, read_only
            # Django would make a standby's refusal an InternalError, which is no outage.
            raise OperationalError(*error.args) from error
        super().__exit__(kind, error, traceback)

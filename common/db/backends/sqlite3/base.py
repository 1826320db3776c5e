import sqlite3

from django.db.backends.sqlite3 import base

from common.db.backends.failures import Storing
from common.db.commits import NotingCommits


class DatabaseWrapper(NotingCommits, Storing, base.DatabaseWrapper):
    def is_read_only(self, error: BaseException) -> bool:
        return _code(error) == sqlite3.SQLITE_READONLY

    def is_out_of_room(self, error: BaseException) -> bool:
        # A quota gives the second.
        return _code(error) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)

    def try_growing(self) -> None:
        # Only a commit reaches the disk.
        with self.cursor() as cursor:
            cursor.execute("DROP TABLE IF EXISTS stb_room")
            cursor.execute("CREATE TABLE IF NOT EXISTS stb_room AS SELECT zeroblob(256 * 1024)")
            cursor.execute("DROP TABLE IF EXISTS stb_room")


def _code(error: BaseException) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF

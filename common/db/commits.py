"""Know whether the work in hand has committed anything. Once it has, it must not be run again from the top."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

made: ContextVar[bool] = ContextVar("commit_made", default=False)

_WRITES = ("INSERT", "UPDATE", "DELETE")


@contextmanager
def safe_to_repeat() -> Iterator[None]:
    """Forget what is committed in this block, because doing it twice is the same as doing it once."""
    before = made.set(False)
    try:
        yield
    finally:
        made.reset(before)


def note_statement(connection: Any, statement: str) -> None:
    """Outside a transaction, a write commits by itself."""
    if not connection.in_atomic_block and statement.lstrip().startswith(_WRITES):
        made.set(True)


class NotingCommits:
    """For a DatabaseWrapper."""

    execute_wrappers: list[Any]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.execute_wrappers.append(self._note)

    def _note(self, execute: Callable[..., Any], statement: str, *rest: Any) -> Any:
        note_statement(self, statement)
        return execute(statement, *rest)

    def commit(self) -> None:
        made.set(True)
        super().commit()  # type: ignore[misc]

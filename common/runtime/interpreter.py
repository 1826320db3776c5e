"""How soon a thread must hand the interpreter lock to another that wants it.

A batch of moves is quickest when nothing interrupts it. But the event loop wants the lock back after every read and
write, so slow work has to give it up at once.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

USUAL_SECONDS = 0.02
BESIDE_SLOW_WORK_SECONDS = 0.001
_slow_calls = 0
_lock = Lock()


@contextmanager
def giving_way() -> Iterator[None]:
    _count(1)
    try:
        yield
    finally:
        _count(-1)


def _count(more: int) -> None:
    global _slow_calls
    with _lock:
        _slow_calls += more
        sys.setswitchinterval(BESIDE_SLOW_WORK_SECONDS if _slow_calls else USUAL_SECONDS)

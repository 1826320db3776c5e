"""Empty and measure what a process keeps in memory."""

from games.solver import tables
from games.store import cache


def forget_matches():
    with cache._lock:
        cache._entries.clear()


def forget_solver_tables():
    with tables._changed:
        tables._kept.clear()


def solver_table_bytes():
    return tables._kept.currsize

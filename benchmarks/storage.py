"""What a finished two-seat match keeps on PostgreSQL."""

import psycopg

from benchmarks import rig
from tests.support.postgres import create_database

BATCHES, MATCHES = 4, 500
_SIZES = """
SELECT relname, pg_table_size(relid), pg_indexes_size(relid) FROM pg_stat_user_tables
WHERE relname NOT IN ('accounts_player', 'accounts_device')
"""
_A_WEEK_LATER = """
from datetime import timedelta; from common import times; from accounts.services import changes
from games.store import receipts
later = times.now() + receipts.MOVES_KEPT + timedelta(hours=1)
times.now = lambda: later
[*receipts.forget_old_moves.steps(), *changes.drop_old.steps()]
"""


def run(postgres: str, redis: str) -> None:
    with rig.our_server(url := create_database(postgres)) as server:
        ours = rig.on_daphne(server)
        empty = _sizes(url)
        for _ in range(BATCHES):
            ours.load("moves", matches=MATCHES)
        server.stop()
        as_written, packed = _sizes(url, pack=False), _sizes(url)
        server.shell(_A_WEEK_LATER)
        later = _sizes(url)

    def each(sizes: dict[str, int], *tables: str) -> str:
        return f"{sum(sizes[table] - empty[table] for table in tables) / (BATCHES * MATCHES) / 1000:.2f}"

    grown = [table for table in sorted(packed, key=packed.__getitem__, reverse=True) if each(packed, table) != "0.00"]
    rig.show(
        ["kB for a match, with indexes", "as written", "after VACUUM FULL", "the same, a week later"],
        *([table, *(each(sizes, table) for sizes in (as_written, packed, later))] for table in grown),
        ["in all", *(each(sizes, *empty) for sizes in (as_written, packed, later))],
    )


def _sizes(url: str, pack: bool = True) -> dict[str, int]:
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute("VACUUM FULL" if pack else "VACUUM")
        return {table: rows + indexes for table, rows, indexes in connection.execute(_SIZES)}

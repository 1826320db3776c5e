"""What background work costs an idle server, and how long large jobs take."""

import time
from collections.abc import Callable
from typing import Any

import psycopg

from benchmarks import rig
from benchmarks.overload.staging import stage
from tests.support.client import PASSWORD, Client, ok
from tests.support.postgres import create_database

IDLE_SECONDS, MERGES, GUESTS, MATCHES = 30, 150, 10_000, 5_000
# PostgreSQL's counters may lag this far behind a connection that has gone quiet.
SETTLE_SECONDS = 12
_LONGEST_OTHER_WAIT = "SELECT max(extract(epoch FROM now() - scheduled_at)) FROM jobs_job WHERE kind <> 'idle_guests'"


def run(postgres: str, redis: str) -> None:
    rig.show(["measure", "result"], *_idle(postgres), *_expiring(postgres), *_merging(postgres))


def _ask(server: Any, query: str) -> Any:
    with psycopg.connect(server.env["DATABASE_URL"], autocommit=True) as connection:
        cursor = connection.execute(query)
        return cursor.description and cursor.fetchall()[0][0]


def _seconds_until(is_so: Callable[[], object]) -> float:
    began = time.monotonic()
    while not is_so():
        assert time.monotonic() - began < 900
        time.sleep(0.2)
    return time.monotonic() - began


def _idle_rate(postgres: str, server: Any) -> str:
    """Read from another database, so that the reading is not counted."""
    query = "SELECT xact_commit + xact_rollback FROM pg_stat_database WHERE datname = %s"
    name, counts = server.env["DATABASE_URL"].rpartition("/")[2], []
    with psycopg.connect(postgres, autocommit=True) as connection:
        for pause in (SETTLE_SECONDS, IDLE_SECONDS):
            time.sleep(pause)
            counts.append(connection.execute(query, [name]).fetchall()[0][0])
    return f"{(counts[1] - counts[0]) / IDLE_SECONDS:.1f}"


def _idle(postgres: str) -> list[list[str]]:
    with rig.our_server(create_database(postgres)) as server:
        api = server.start().api
        rows = [["transactions a second on an idle server", _idle_rate(postgres, server)]]
        for _ in range(MERGES):
            ok(api.guest().post("/me/merge", {"token": api.guest().token}))
        time.sleep(SETTLE_SECONDS)
        return [*rows, [f"the same, after {MERGES} merges", _idle_rate(postgres, server)]]


def _expiring(postgres: str) -> list[list[str]]:
    with stage(postgres, "rivals", GUESTS + 2, 1) as (server, _):
        server.stop()
        _ask(server, "UPDATE accounts_player SET is_guest = true, created_at = now() - interval '2 years'")
        _ask(server, "UPDATE accounts_device SET last_seen = now() - interval '2 years'")
        server.start()
        waits: list[float] = []

        def are_gone() -> bool:
            waits.append(_ask(server, _LONGEST_OTHER_WAIT))
            return _ask(server, "SELECT count(*) FROM accounts_player") == 2

        result = f"removed in {_seconds_until(are_gone):.0f} s. No other job is due for more than {max(waits):.1f} s"
        return [[f"{GUESTS:,} guests expire as the server starts", result]]


def _merging(postgres: str) -> list[list[str]]:
    with stage(postgres, "rivals", 3, MATCHES) as (server, _):
        _ask(server, "UPDATE accounts_player SET is_guest = true WHERE name = 'player0'")
        account = Client(server.http, "player2")
        answered = rig.milliseconds(account.post, "/me/merge", {"token": "player0", "password": PASSWORD}) / 1000
        moved = f"SELECT count(*) FROM games_participant WHERE player_id = '{ok(account.get('/me'))['id']}'"
        _seconds_until(lambda: _ask(server, moved) > MATCHES // 10)
        server.kill()
        assert _ask(server, moved) < MATCHES
        server.start()
        rest = _seconds_until(lambda: _ask(server, moved) == MATCHES)
        server.assert_verifies()
        result = f"answered in {answered:.2f} s. Killed a tenth of the way, it ends {rest:.0f} s after the restart"
        return [[f"merging a guest who has {MATCHES:,} matches", result]]

"""The database answers, but play would fail. `/readyz` says so, and the server recovers with no restart."""

import os
import resource
import subprocess
import time
from contextlib import contextmanager, suppress

import pytest
from django.db import connection

from common.db import sql
from games.live.clock import TICK_SECONDS
from tests.support.client import LOCAL, ME, next_move, ok, play_out, refused
from tests.support.postgres import Postgres
from tests.support.programs import eventually
from tests.support.server import Server

CROWDED = {"rules": {"wins_needed": 5, "tiles": 12}}


def is_ready(server):
    return server.http.get("/readyz").status_code == 200


def play_until_refused(player, match):
    """Return the match, as the refused move left it."""
    for _ in range(2000):
        name, body = next_move(match)
        if (response := player.command(match, name, key=str(match["version"]), **body)).status_code != 200:
            refused(response, 503, "unavailable")
            return match
        match = response.json()["match"]
    raise AssertionError("No move was refused.")


def assert_unready_until_mended(server, broken):
    ana = server.api.guest()
    match, timed = ana.create(*[LOCAL] * 64, **CROWDED), ana.create(ME, LOCAL, clock_seconds=50)
    with broken:
        match = play_until_refused(ana, match)
        for _ in range(10):
            assert not is_ready(server) and ana.fetch(match) == match
            time.sleep(TICK_SECONDS / 2)
    eventually(lambda: is_ready(server))
    assert ana.move(match)["version"] > match["version"]
    eventually(lambda: ana.fetch(timed)["turn"]["deadline"] > timed["turn"]["deadline"])
    assert "Traceback" not in server.log
    server.assert_verifies()


@pytest.mark.slow
def test_a_sqlite_file_that_may_not_grow(tmp_path):
    @contextmanager
    def quota():
        before = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        size = (tmp_path / "data/shutthebox.sqlite3-wal").stat().st_size
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size + 50_000, before[1]))
        yield
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, before)

    with Server(tmp_path, DATABASE_URL="") as server:
        assert_unready_until_mended(server.start(), quota())


@contextmanager
def small_disk(folder, owner=None):
    if os.geteuid() and not os.environ.get("CI"):
        pytest.skip("Only root can mount a small disk.")
    folder.mkdir()
    options = "size=24m,mode=700" + (f",uid={owner}" if owner else "")
    subprocess.run(["mount", "-t", "tmpfs", "-o", options, "none", folder], check=True, timeout=60)
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True, timeout=60)


@contextmanager
def filled(disk):
    with suppress(OSError), open(disk / "filler", "wb", buffering=0) as filler:
        for _ in range(10_000):
            filler.write(bytes(4096))
    yield
    (disk / "filler").unlink()


@pytest.mark.services
def test_a_full_disk_under_sqlite(tmp_path):
    with small_disk(tmp_path / "data") as disk, Server(tmp_path, DATABASE_URL="") as server:
        assert_unready_until_mended(server.start(), filled(disk))


@pytest.mark.services
def test_a_full_disk_under_postgresql(tmp_path):
    with Postgres() as postgres, small_disk(postgres.folder / "small", postgres.folder.stat().st_uid) as disk:
        postgres.execute(f"CREATE TABLESPACE small LOCATION '{disk}'")
        postgres.execute("CREATE DATABASE dice TABLESPACE small")
        with Server(tmp_path, DATABASE_URL=postgres.url.removesuffix("postgres") + "dice") as server:
            assert_unready_until_mended(server.start(), filled(disk))


@pytest.mark.services
def test_a_standby_gives_503_and_then_play_once_it_is_promoted(tmp_path):
    with Postgres() as primary, Server(tmp_path, DATABASE_URL=primary.url) as other:
        ana = other.start().api.guest()
        match = ana.create()
        primary.execute("UPDATE accounts_device SET last_seen = last_seen - interval '1 hour'")
        with Postgres(primary=primary) as standby, Server(tmp_path, DATABASE_URL=standby.url) as server:
            # The other server keeps the heartbeat fresh, and nobody has tried a move here yet.
            refused(server.start().http.get("/readyz"), 503, "unavailable")
            for response in (ana.on(server).command(match, "roll"), server.api.post("/auth/guest")):
                refused(response, 503, "unavailable")
            assert ana.on(server).fetch(match) == match
            standby.run("pg_ctl", "promote", "--wait")
            eventually(lambda: is_ready(server))
            assert play_out(match, ana.on(server))["status"] == "finished"
            assert "Traceback" not in server.log


@pytest.mark.services
def test_sessions_that_stay_read_only_are_replaced(tmp_path):
    @contextmanager
    def read_only():
        """As a managed database does when it is over its quota. The setting lasts for a session."""
        postgres.execute("ALTER ROLE app SET default_transaction_read_only = on")
        postgres.execute("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE usename = 'app'")
        eventually(lambda: "cannot store" in server.log)
        yield
        postgres.execute("ALTER ROLE app RESET default_transaction_read_only")

    with Postgres() as postgres, with_few_rights(postgres, tmp_path) as server:
        assert_unready_until_mended(server, read_only())


@contextmanager
def with_few_rights(postgres, folder):
    """A server whose role may read and write rows, and no more."""
    with Server(folder, DATABASE_URL=postgres.url) as owner:
        assert owner.run("migrate").returncode == 0
    postgres.execute(
        "CREATE ROLE app LOGIN; GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO app"
    )
    with Server(folder, DATABASE_URL=postgres.url.replace("postgres@", "app@")) as server:
        yield server.start()


@pytest.mark.services
def test_a_role_that_loses_its_rights(tmp_path):
    @contextmanager
    def revoked():
        postgres.execute("REVOKE INSERT ON games_event FROM app")
        yield
        postgres.execute("GRANT INSERT ON games_event TO app")

    with Postgres() as postgres, with_few_rights(postgres, tmp_path) as server:
        assert_unready_until_mended(server, revoked())


@pytest.mark.services
def test_columns_may_be_widened_under_a_running_server(tmp_path):
    with Postgres() as postgres, Server(tmp_path, DATABASE_URL=postgres.url) as server:
        ana = server.start().api.guest()
        for change in (
            "games_event ALTER type TYPE varchar(64), ALTER seq TYPE bigint",
            "accounts_player ALTER name TYPE text",
            "games_match ALTER version TYPE bigint",
        ):
            play_out(ana.create(ME, LOCAL), ana)
            postgres.execute(f"ALTER TABLE {change}")
            ok(server.http.get("/readyz"))
        assert ana.fetch(match := play_out(ana.create(ME, LOCAL), ana)) == match
        assert " 503 " not in server.log
        server.assert_verifies()


@pytest.mark.services
def test_a_statement_that_the_session_has_forgotten_is_prepared_again(database):
    assert sql.run("SELECT %s::int", [1]) == [(1,)]
    connection.cursor().execute("DISCARD ALL")
    assert [sql.run("SELECT %s::int", [n]) for n in (2, 3)] == [[(2,)], [(3,)]]
    connection.close()

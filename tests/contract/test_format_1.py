"""What format 1 stored must open, whole, in every later version. The files in fixtures/format-1 never change."""

import json
import sqlite3
from contextlib import closing

import pytest

from games.api.records import verify_record
from tests.support.client import LOCAL, ME, Client, ok, types
from tests.support.release import keeps, thaw
from tests.support.server import PROJECT

FROZEN = PROJECT / "tests/fixtures/format-1"
RECORDS = {path.stem: json.loads(path.read_bytes()) for path in sorted(FROZEN.glob("records/*.json"))}


def test_the_records_hold_every_event_type_of_the_format():
    assert len({kind for record in RECORDS.values() for kind in types(record["events"])}) == 13


@pytest.mark.parametrize("name", RECORDS)
def test_a_saved_record_verifies(name):
    assert verify_record((FROZEN / f"records/{name}.json").read_bytes()).version == len(RECORDS[name]["events"])


@pytest.mark.slow
def test_the_database_is_restored_into_an_empty_one_and_verifies_before_any_server_has_run(bare_server):
    with closing(sqlite3.connect(file := bare_server.folder / "backup")) as database:
        database.executescript((FROZEN / "database.sql").read_text())
    done = bare_server.run("restore", file)
    assert done.stdout.startswith("Restored"), done.stderr
    bare_server.assert_verifies()


def test_the_database_opens_with_its_accounts_matches_statistics_and_keys(bare_server):
    thaw(bare_server, FROZEN / "database.sql")
    frozen = json.loads((FROZEN / "ana.json").read_text())
    ana = Client(bare_server.start().http, frozen["token"])

    assert ok(ana.get(f"/players/{bare_server.api.log_in('ana').id}")).items() >= frozen["profile"].items()
    for record in RECORDS.values():
        # The unfinished matches have been abandoned since.
        match = record["match"]
        assert ana.log(match)[: match["version"]] == record["events"]
        assert keeps(ok(ana.get(f"/matches/{match['id']}", at=match["version"])), match)
    created = ok(ana.post("/matches", {"seats": [ME, LOCAL]}, key="create"), 201)
    rolled = ok(ana.command(created["match"], "roll", key="roll"))
    assert created["events"] + rolled["events"] == RECORDS["playing"]["events"]
    daily_work = bare_server.shell("print(*Group.objects.get().permissions.values_list('codename', flat=True))")
    assert {"view_match", "view_contest", "add_contest", "cancel_contest", "view_day"} <= {*daily_work.split()}
    bare_server.assert_verifies()

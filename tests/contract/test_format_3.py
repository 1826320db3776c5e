"""What format 3 stored must open, whole, in every later version. The files in fixtures/format-3 never change."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from games.api.records import verify_record
from games.engine.audit import Discrepancy
from tests.contract.test_manual import examples
from tests.support.client import PASSWORD, invalid, ok
from tests.support.release import AS_IT_WAS, keeps, thaw
from tests.support.server import PROJECT

FROZEN = PROJECT / "tests/fixtures/format-3"
RECORDS = FROZEN / "records"


@pytest.mark.parametrize(
    ("name", "status"), [("waiting", "waiting"), ("in_play", "playing"), ("reseeded_twice", "finished")]
)
def test_a_saved_record_with_a_reseed_verifies_and_only_as_format_3(name, status):
    saved = (RECORDS / f"{name}.json").read_bytes()
    assert verify_record(saved).status == status
    with pytest.raises(Discrepancy, match="its events make it format 3"):
        verify_record(saved.replace(b'"format":3', b'"format":2'))


def test_the_example_in_the_docs_passes_a_reseeded_record_and_fails_a_forged_one(tmp_path):
    def check(record):
        (tmp_path / "record.json").write_text(json.dumps(record))
        command = [sys.executable, "-c", *examples("docs/fair-dice.md", "python")]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)

    record = json.loads((RECORDS / "reseeded_twice.json").read_bytes())
    assert check(record).stdout == "The dice are honest.\n"
    reseed = next(event for event in record["events"] if event["type"] == "dice_reseeded")
    reseed["data"]["commitment"] = "0" * 64
    assert "AssertionError" in check(record).stderr


def test_the_database_gives_the_answers_that_it_gave_and_serves_today(bare_server):
    thaw(bare_server, FROZEN / "database.sql")
    frozen = json.loads((file := FROZEN / "ana.json").read_text())
    opened, rebuilt, log = map(json.loads, bare_server.shell(AS_IT_WAS.format(file=str(file))).splitlines())
    for path, answer in frozen["answers"].items():
        assert keeps(opened[path], answer), (path, opened[path], answer)
        assert keeps(rebuilt[path], answer), (path, rebuilt[path], answer)
    assert log == frozen["log"]
    assert bare_server.shell("print(Report.objects.get().called)") == "Toad (@toad99)"

    renamed = bare_server.start().api.log_in("toad99")
    assert invalid(renamed.patch("/me", {"name": "Toad"})) == {"name"}
    assert renamed.move(renamed.create())["version"] > 1
    assert bare_server.submit("/admin/login/", username="root", password=PASSWORD).status_code == 302
    assert "A slur" in bare_server.http.get(f"/admin/accounts/player/{renamed.id}/conduct/").text
    bare_server.assert_verifies()


@pytest.mark.slow
def test_the_backup_is_restored(bare_server):
    with closing(sqlite3.connect(file := bare_server.folder / "backup")) as database:
        database.executescript((FROZEN / "backup.sql").read_text())
    done = bare_server.run("restore", file)
    assert done.returncode == 0 and "2026-12-31" in done.stdout, done.stderr
    bare_server.assert_verifies()
    assert ok(bare_server.start().api.log_in("ana").get("/me/data/sound"))["value"] == "off"

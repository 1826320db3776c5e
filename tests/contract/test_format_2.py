"""What format 2 stored must open, whole, in every later version. The files in fixtures/format-2 never change."""

import json
import shutil
import subprocess
import sys

import pytest

from games.api.records import verify_record
from tests.contract.test_manual import examples
from tests.support.client import PASSWORD, Client, ok
from tests.support.release import AS_IT_WAS, keeps, thaw
from tests.support.server import PROJECT

FROZEN = PROJECT / "tests/fixtures/format-2"


@pytest.mark.parametrize("name", ["after_the_end", "held", "in_play"])
def test_a_saved_record_with_a_merge_verifies(name):
    assert verify_record((FROZEN / f"records/{name}.json").read_bytes()).merged_at


@pytest.mark.parametrize(("name", "status"), [("declined", "cancelled"), ("declined_and_played", "finished")])
def test_a_saved_record_with_a_declined_seat_verifies(name, status):
    assert verify_record((FROZEN / f"records/{name}.json").read_bytes()).status == status


def test_a_saved_board_verifies_also_by_the_example_in_the_docs(tmp_path):
    file = shutil.copy(FROZEN / "records/board.json", tmp_path / "record.json")
    assert verify_record(file.read_bytes()).contest.board == 2
    command = [sys.executable, "-c", *examples("docs/fair-dice.md", "python")]
    assert subprocess.check_output(command, cwd=tmp_path, text=True, timeout=60) == "The dice are honest.\n"


def test_the_database_gives_the_answers_that_it_gave_and_serves_today(bare_server):
    thaw(bare_server, FROZEN / "database.sql")
    # The release shared a shut box, which beat par, as a red square.
    said, file = r"\nScore 0, with 1.78 lost to my choices", FROZEN / "ana.json"
    frozen = json.loads(file.read_text().replace(f"🟥{said}", f"⭐{said} · Better than par!"))
    opened, rebuilt, log = map(json.loads, bare_server.shell(AS_IT_WAS.format(file=str(file))).splitlines())
    for path, answer in frozen["answers"].items():
        assert keeps(opened[path], answer), (path, opened[path], answer)
        assert keeps(rebuilt[path], answer), (path, rebuilt[path], answer)
    reasons = ["Launch", "Thrown", "Trusted", "Spam", "Banned", "Thanks"]
    assert all(actor == "root" and reason in said for (actor, said), reason in zip(log, reasons, strict=True))

    ana = bare_server.start().api.log_in("ana")
    assert keeps(ok(Client(bare_server.http, frozen["token"]).get("/me")), frozen["answers"]["/me"])
    assert ana.move(ana.create())["version"] > 1
    assert bare_server.submit("/admin/login/", username="mod", password=PASSWORD).status_code == 302
    assert bare_server.http.get("/admin/activity/day/").status_code == 200
    bare_server.assert_verifies()

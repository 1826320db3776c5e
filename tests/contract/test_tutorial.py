"""The client that docs/tutorial.md builds works at each step."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.support.programs import PATIENCE, eventually
from tests.support.server import PROJECT

PAGE = (PROJECT / "docs/tutorial.md").read_text()
ENV = os.environ | {"no_proxy": "localhost", "PYTHONUNBUFFERED": "1", "PYTHONDONTWRITEBYTECODE": "1"}
FIRST_OPTIONS = "\n" * 9
MOVE = re.compile(r"(?:Ana|Hops) (?:rolls|shuts|scores) .*|Winner: .*")

# Every command is first turned away, then stored with its answer lost, and only then answered.
OVER_A_BAD_CONNECTION = """
import itertools, time
import httpx, api, play

send, faults = api.http.request, itertools.cycle(["busy", "lost", None])

def request(method, path, **options):
    fault = next(faults) if path.startswith("/matches") else None
    if fault == "busy":
        return httpx.Response(503, headers={"Retry-After": "7"})
    response = send(method, path, **options)
    if fault == "lost":
        raise httpx.ReadError("lost")
    return response

api.http.request, time.sleep = request, lambda seconds: print("Slept", seconds)
play.play()
"""


class Reader:
    """Someone who follows the page."""

    def __init__(self, folder, server):
        self.folder, self.server = folder, server

    def save_files(self, up_to_step):
        text = PAGE[: PAGE.index(f"\n## {up_to_step + 1}. ")] if up_to_step < 6 else PAGE
        for program, name in re.findall(r"^```python\n(# (\S+)\n.*?)^```", text, re.MULTILINE | re.DOTALL):
            (self.folder / name).write_text(program.replace("localhost:8000", f"localhost:{self.server.port}"))

    def run(self, *arguments, typing="", status=0):
        command = [sys.executable, *arguments]
        done = subprocess.run(
            command, input=typing, cwd=self.folder, env=ENV, capture_output=True, text=True, timeout=PATIENCE
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    @contextmanager
    def running(self, program, *arguments):
        """Give the process, and a function that returns what it has printed."""
        printed, command = self.folder / f"{program}.out", [sys.executable, program, *arguments]
        with (
            printed.open("w") as out,
            subprocess.Popen(
                command, cwd=self.folder, env=ENV, stdin=subprocess.PIPE, stdout=out, stderr=out, text=True
            ) as process,
        ):
            try:
                yield process, printed.read_text
            finally:
                process.kill()

    def assert_shows_a_whole_match(self, printed):
        match = {"id": match_in(printed)}
        assert self.server.api.fetch(match)["status"] == "finished"
        shown = {"dice_rolled", "tiles_shut", "turn_ended", "match_finished"}
        assert len(MOVE.findall(printed)) == sum(event["type"] in shown for event in self.server.api.log(match))


def match_in(printed):
    return re.search(r"^Match (\S+)", printed, re.MULTILINE)[1]


@pytest.fixture
def reader(tmp_path, server):
    return Reader(tmp_path, server)


def test_the_first_call_prints_what_the_page_shows(reader):
    reader.save_files(up_to_step=2)
    code, shown = re.search(r"^\$ python -c '(.*)'\n(.*\n)", PAGE, re.MULTILINE).groups()
    assert reader.run("-c", code) == shown


def test_the_token_is_kept_until_the_server_refuses_it(reader):
    reader.save_files(up_to_step=3)
    first = reader.run("signin.py")
    assert first.startswith("Signed in as Ana ") and reader.run("signin.py") == first
    (reader.folder / "token.txt").write_text("stb_unknown")
    second = reader.run("signin.py")
    assert second != first and reader.run("signin.py") == second


def test_a_match_is_played_to_its_end_after_an_illegal_shut(reader):
    reader.save_files(up_to_step=4)
    printed = reader.run("play.py", typing="1\n" + FIRST_OPTIONS)
    assert "but you rolled" in printed
    reader.assert_shows_a_whole_match(printed)


def test_a_command_whose_answer_is_lost_is_stored_once(reader):
    reader.save_files(up_to_step=5)
    printed = reader.run("-c", OVER_A_BAD_CONNECTION, typing=FIRST_OPTIONS)
    assert "Error 503. Trying again in 7 s.\nSlept 7\nNo answer." in printed
    reader.assert_shows_a_whole_match(printed)


def test_the_watcher_stops_if_there_is_no_such_match(reader):
    reader.save_files(up_to_step=6)
    assert "There is nothing here" in reader.run("watch.py", "00000000-0000-0000-0000-000000000000", status=1)


@pytest.mark.slow
def test_the_player_and_the_watcher_see_each_move_once_across_a_restart(tmp_path, own_server):
    reader = Reader(tmp_path, own_server.start())
    reader.save_files(up_to_step=6)
    with reader.running("play.py") as (player, played):
        eventually(lambda: "Shut one of" in played())
        with reader.running("watch.py", match_in(played())) as (watcher, watched):
            eventually(lambda: "Ana rolls" in watched())
            own_server.stop()
            print(FIRST_OPTIONS, file=player.stdin, flush=True)
            eventually(lambda: "No answer" in played() and "Connection lost" in watched())
            own_server.start()
            assert (player.wait(PATIENCE), watcher.wait(PATIENCE)) == (0, 0), played() + watched()
    reader.assert_shows_a_whole_match(played())
    assert MOVE.findall(watched()) == MOVE.findall(played())

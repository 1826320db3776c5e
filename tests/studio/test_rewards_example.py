"""examples/rewards, as a program of its own against a sandbox."""

import json
import os
import signal
import subprocess
import sys
from datetime import datetime

import pytest

from tests.support.client import LOCAL, ME, ok, play_out
from tests.support.contests import play_board
from tests.support.programs import eventually
from tests.support.sandbox import SHUTS_ALL, Sandbox
from tests.support.server import PROJECT

PROGRAM = str(PROJECT / "examples/rewards/rewards.py")
LEAVES_43, LEAVES_40 = [(1, 1), (1, 1)], [(1, 2), (1, 1), (1, 1)]
# Only a write changes anything on the server, so dying just after each one covers every case.
DYING_AFTER_A_WRITE = """
import os, runpy, signal, sys, urllib.request

def urlopen(request, real=urllib.request.urlopen, **options):
    answer = real(request, **options)
    if request.method != "GET":
        os.kill(os.getpid(), signal.SIGKILL)
    return answer

urllib.request.urlopen = urlopen
del sys.argv[0]
runpy.run_path(sys.argv[0], run_name="__main__")
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Sandbox(tmp_path_factory.mktemp("site")) as server:
        yield server.start()


@pytest.fixture
def launch(site, tmp_path):
    """Starts the program at the feed's present end."""
    (service := site.service).follow()
    (tmp_path / "rewards.cursor").write_text(service.cursor)
    env = os.environ | {"SERVICE_KEY": service.token, "no_proxy": "127.0.0.1"}
    return lambda *before, after=("--once",): subprocess.Popen(
        [sys.executable, *before, PROGRAM, site.url, *after], env=env, cwd=tmp_path, stderr=subprocess.PIPE, text=True
    )


def run(launch, *before):
    with launch(*before) as program:
        said = program.communicate(timeout=60)[1]
    return program.returncode, said


def coins(site, player):
    return {key: json.loads(value)["coins"] for key, value in site.service.kept(player).items()}


def win(site, player):
    loser = site.api.guest()
    match = play_out(site.dice(player.against(loser), *LEAVES_40, *LEAVES_43), player, loser)
    assert match["result"]["winners"] == [0]


def merge(player, guest):
    ok(player.post("/me/merge", {"token": guest.token}))


def test_it_pays_for_wins_and_streaks_as_they_come(site, launch):
    ana = site.api.guest()
    # So that midnight cannot come in the middle of a day's boards.
    site.skip(seconds=(datetime.fromisoformat(ok(ana.get("/daily"))["ends_at"]) - site.skip()).total_seconds() + 60)
    with launch(after=()) as program:
        try:
            win(site, ana)
            play_out(site.dice(ana.create(ME, {"kind": "bot", "level": "easy"}), *SHUTS_ALL), ana)
            for _ in range(2):
                for _ in range(3):
                    play_board(ana, ok(ana.get("/daily")))
                site.skip(days=1)
            eventually(lambda: coins(site, ana) == {"server.wallet": 10 + 10 + 5 + 10})
        finally:
            program.kill()


def test_it_pays_nothing_for_what_was_not_played(site, launch):
    ana, other = site.api.guest(), site.api.guest()
    for _ in range(3):
        ana.do(ok(ana.post(f"/contests/{ok(ana.get('/daily'))['id']}/play"))["match"], "resign")
    other.do(ana.move(ana.against(other)), "resign")
    other.do(other.move(other.against(ana)), "resign")
    play_out(site.dice(ana.against(other), *SHUTS_ALL), ana)
    play_out(site.dice(ana.against(other), *LEAVES_43, *LEAVES_43), ana, other)
    play_out(site.dice(ana.create(ME, LOCAL), *LEAVES_40, *LEAVES_43), ana)
    play_out(site.dice(ana.create(), *SHUTS_ALL), ana)
    late = site.dice(ana.against(other, clock_seconds=30), *LEAVES_43)
    ana.move(ana.move(ana.move(late))), site.skip(seconds=30)
    assert ana.fetch(late)["result"]["winners"] == [0]
    assert run(launch) == (0, "") and coins(site, ana) == coins(site, other) == {}


@pytest.mark.parametrize("deaths_before_the_merges", range(8))
def test_it_pays_exactly_once_however_it_is_killed_and_whenever_guests_are_merged(
    site, launch, deaths_before_the_merges
):
    first, second, third, owner, gone = (site.api.guest() for _ in range(5))
    for player in (owner, first, second, first, third):
        win(site, player)
    assert run(launch, "-c", DYING_AFTER_A_WRITE)[0] == -signal.SIGKILL
    merges = [(second, first), (third, second), (owner, third)]
    win(site, gone), ok(gone.post("/me/delete"), 204)
    for deaths in range(30):
        status, said = run(launch, "-c", DYING_AFTER_A_WRITE)
        if status == 0 and not merges:
            break
        assert status in (0, -signal.SIGKILL), said
        if merges and (status == 0 or deaths >= deaths_before_the_merges):
            merge(*merges.pop(0))
    assert status == 0 and coins(site, owner) == {"server.wallet": 50}


def test_a_wallet_that_was_added_but_not_yet_deleted_is_not_added_again_after_another_merge(site, launch):
    guest, owner, added = site.api.guest(), site.api.guest(), "server.wallet.ffffffff-ffff-4fff-8fff-ffffffffffff"
    for player, key, wallet in [
        (guest, added, {"coins": 5}),
        (guest, "server.wallet", {"coins": 15, "last": added}),
        (owner, "server.wallet", {"coins": 100}),
    ]:
        ok(site.service.put(player, key, json.dumps(wallet)))
    merge(owner, guest)
    assert run(launch) == (0, "") and coins(site, owner) == {"server.wallet": 115}


def test_it_adds_to_a_wallet_that_a_shop_has_made(site, launch):
    ana = site.api.guest()
    ok(site.service.put(ana, "server.wallet", '{"coins": 100}')), win(site, ana)
    assert run(launch) == (0, "") and coins(site, ana) == {"server.wallet": 110}


@pytest.mark.slow
def test_it_finds_a_merge_long_after_the_last_one(site, launch):
    with launch(after=()) as program:
        try:
            for _ in range(2):
                guest, owner = site.api.guest(), site.api.guest()
                program.send_signal(signal.SIGSTOP)
                win(site, guest), merge(owner, guest)
                program.send_signal(signal.SIGCONT)
                for earned in (10, 20):
                    eventually(lambda: coins(site, owner) == {"server.wallet": earned})  # noqa: B023
                    site.skip(days=16), win(site, owner)
                eventually(lambda: coins(site, owner) == {"server.wallet": 30})  # noqa: B023
        finally:
            program.kill()


def test_it_stops_if_the_feed_cannot_go_on(launch, tmp_path):
    (tmp_path / "rewards.cursor").write_text("1-0")
    status, said = run(launch)
    assert status == 1 and "cursor_expired" in said

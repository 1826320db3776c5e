"""What the calls of a visit ask of the database. More friends, notices, matches or days must add nothing."""

from datetime import timedelta

import pytest
from django.db import connection

from accounts.services import app_settings
from games.services import integrity
from tests.support.client import ME, OPEN, befriend, ok, play_out
from tests.support.contests import begin, host, last_option, play_all
from tests.support.handler import counting_queries
from tests.support.memory import forget_matches

# With nothing in memory. One of each is for the token.
READS = {
    "/me/home": 20,
    "/me": 3,
    "/me/friends": 2,
    "/me/inbox": 4,
    "/me/inbox?limit=1": 5,
    "/daily": 6,
    "/leaderboards/rating": 3,
    "/contests/{daily}/standings": 4,
    "/me/contests": 6,
    "/me/mistakes": 4,
}


def count(call):
    with counting_queries() as asked:
        call()
    return len([query for query in asked if query["sql"].split()[0] not in ("BEGIN", "COMMIT")])


@pytest.fixture(params=[1, 3])
def regular(request, api, clock, settings):
    """A player who has come on this many days, and made a friend on each."""
    player = api.register()
    host(player, ends_at=(clock.now() + timedelta(hours=1)).isoformat())
    for _ in range(request.param):
        clock.run(24 * 3600)
        befriend(player, friend := api.register())
        play_all(player, ok(player.get("/daily")), last_option)
        play_out(player.against(friend), player, friend)
        player.against(friend), friend.create(ME, OPEN | {"for": player.id})
    settings.RATE_LIMITS = True
    return player


def test_reads(regular):
    daily = ok(regular.get("/me/home"))["daily"]["id"]

    def read(path):
        forget_matches(), app_settings.current.cache_clear()
        return count(lambda: ok(regular.get(path.format(daily=daily))))

    assert {path: read(path) for path in READS} == READS


def test_a_sign_up_and_dealing_a_board(api, clock, regular):
    clock.run(24 * 3600)
    daily = ok(regular.get("/daily"))
    assert count(api.guest) == 4
    assert count(lambda: begin(regular, daily)) == {"postgresql": 15, "sqlite": 17}[connection.vendor]


@pytest.mark.parametrize("matches", [1, 12])
def test_verifying_and_rebuilding(ana, bia, matches):
    for _ in range(matches):
        play_out(ana.against(bia), ana, bia)
    assert count(lambda: [*integrity.verify_all()]) == 29
    assert count(lambda: [*integrity.rebuild_all()]) == {"postgresql": 31, "sqlite": 29}[connection.vendor]

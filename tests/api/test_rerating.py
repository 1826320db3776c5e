"""Ratings are redone in steps, while matches go on finishing."""

import psycopg
import pytest
from django.core.management import call_command
from django.db import connection

from common.db import locks
from games import models
from games.services.play import moderation
from games.store import rerating
from tests.support.client import ok
from tests.support.jobs import cut_off, run_due_jobs
from tests.support.rated import assert_rebuild_changes_nothing, beat, openskill_ratings, profile, rated
from tests.support.ratings import corrections


@pytest.fixture
def players(api):
    return [api.register() for _ in range(6)]


def test_matches_that_finish_between_the_steps_are_reached_in_their_turn(players, monkeypatch):
    pairs = [(players[n % 6], players[(n + 1 + n // 6) % 6]) for n in range(14)]
    first, *_ = [beat(*pair) for pair in pairs[:9]]
    with monkeypatch.context() as patch, cut_off():
        patch.setattr(rerating, "ROWS_A_STEP", 5)
        moderation.void(first["id"])
        for pair in pairs[9:]:
            call_command("verify")
            assert rerating._step()
            beat(*pair)
    assert corrections()
    run_due_jobs()
    expected = openskill_ratings(*({winner: 0, loser: 1} for winner, loser in pairs[1:]))
    assert {player: profile(player)["rating"] for player in players} == expected
    assert not corrections() and not models.Rerating.objects.exists()
    assert_rebuild_changes_nothing()


@pytest.mark.services
def test_a_rated_finish_waits_for_nobody_elses_and_rebuild_locks_nothing_that_is_right(players):
    beat(*players[:2])
    match = rated(*players[2:4])
    with psycopg.connect(**connection.get_connection_params()) as finishing:
        finishing.execute("SELECT pg_advisory_xact_lock_shared(%s)", [locks.key_of("ratings")])
        finishing.execute("SELECT * FROM games_standing WHERE player_id = %s FOR UPDATE", [players[0].id])
        ok(players[2].command(match, "resign"))
        assert profile(players[3])["rating"] > profile(players[2])["rating"]
        finishing.rollback()
        for table in ("games_match", "games_standing"):
            finishing.execute(f"SELECT * FROM {table} FOR UPDATE")
        connection.cursor().execute("SET lock_timeout = '5s'")
        call_command("rebuild")
    connection.close()

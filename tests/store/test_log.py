import pytest
from django.core.management import call_command
from django.db import DatabaseError, connection, transaction

from common.db import sql
from common.runtime.bus import bus
from games import models
from games.services.commands import Sender
from games.services.play import moves
from games.store import cache, log, triggers
from tests.support.client import LOCAL, ME, ok, refused
from tests.support.database import drop_triggers, dump
from tests.support.handler import counting_queries
from tests.support.memory import forget_matches


def test_the_database_refuses_to_change_an_event(ana):
    ana.create()
    before = dump("games_event")
    wholesale = {
        "postgresql": "TRUNCATE games_event",
        "sqlite": "REPLACE INTO games_event SELECT * FROM games_event",
    }
    for statement in ("UPDATE games_event SET type = 'x'", "DELETE FROM games_event", wholesale[connection.vendor]):
        with pytest.raises(DatabaseError, match="immutable"), connection.cursor() as cursor:
            cursor.execute(statement)
    assert dump("games_event") == before


def test_every_migrate_puts_the_triggers_back(database):
    drop_triggers()
    assert not triggers.are_installed()
    call_command("migrate", verbosity=0)
    assert triggers.are_installed()


def test_a_rolled_back_move_is_neither_announced_nor_remembered(ana, monkeypatch):
    match, announced = ana.create(), []
    monkeypatch.setattr(bus, "publish", lambda *message: announced.append(message))
    with transaction.atomic():
        moves.roll(Sender(ana.id, "key"), match["id"])
        transaction.set_rollback(True)
    assert (announced, ana.fetch(match), models.Receipt.objects.count()) == ([], match, 0)
    ana.move(match)
    assert len(announced) == 1


def test_a_state_in_memory_that_is_behind_the_log_decides_nothing(ana):
    match = ana.create()
    stale = log.load(match["id"])
    rolled = ana.move(match)
    cache.put(stale)
    refused(ana.command(match, "roll"), 409, "must_shut")
    cache.put(stale)
    assert ana.move(rolled)["version"] == 4


def test_a_state_in_memory_that_is_ahead_of_a_restored_log_decides_nothing(ana):
    match = ana.create()
    with transaction.atomic():
        moves.roll(Sender(ana.id), match["id"])
        ahead = log.load(match["id"])
        transaction.set_rollback(True)
    cache.put(ahead)
    refused(ana.command(match, "shut", tiles=ahead.match.options[0]), 409, "must_roll")
    assert ana.fetch(match) == match


@pytest.mark.parametrize("earlier_moves", [0, 60])
def test_a_move_costs_a_fixed_number_of_queries(ana, loaded_dice, earlier_moves):
    match = ana.create(ME, *[LOCAL] * 40, rules={"wins_needed": 5})
    for _ in range(earlier_moves):
        match = ana.move(match)
    match = ana.move(match) if match["turn"]["action"] == "shut" else match
    with counting_queries() as queries:
        ok(ana.command(match, "roll", key="k"))
    # The token, then one statement. SQLite has BEGIN, the row, events, receipt, three kinds of detail, and COMMIT.
    assert len(queries) == {"postgresql": 2, "sqlite": 9}[connection.vendor]


def test_a_page_of_matches_costs_a_fixed_number_of_queries(api, ana):
    for _ in range(5):
        ana.create(ME, LOCAL, visibility="public")
    forget_matches()
    with counting_queries() as queries:
        assert len(ok(api.get("/matches"))["results"]) == 5
    assert len(queries) == 6


def restored_and_played_on(ana, match):
    """Return a state that a process has in memory, of a roll that a restore has since replaced with another."""
    with transaction.atomic():
        moves.roll(Sender(ana.id), match["id"], nonce="1")
        lost = log.load(match["id"])
        transaction.set_rollback(True)
    forget_matches()
    return lost, ana.do(match, "roll", nonce="2")


def test_a_move_decided_on_dice_from_before_a_restore_is_not_stored(ana, clock, loaded_dice):
    loaded_dice((1, 2), (4, 4))
    lost, match = restored_and_played_on(ana, ana.create())
    cache.put(lost)
    refused(ana.command(match, "shut", tiles=[3]), 422, "illegal_shut")
    cache.put(lost)
    assert ana.do(match, "resign")["version"] == 5
    call_command("verify")


def test_no_read_shows_dice_from_before_a_restore(ana, clock, loaded_dice):
    loaded_dice((1, 2), (4, 4))
    lost, match = restored_and_played_on(ana, ana.create(visibility="public"))
    for read in (lambda: [ana.fetch(match)], lambda: ok(ana.get("/matches"))["results"]):
        cache.put(lost)
        assert read() == [match]


@pytest.mark.skipif(connection.vendor != "postgresql", reason="Only PostgreSQL has these.")
def test_no_table_of_ours_has_an_unused_index_for_like_or_a_half_built_one(database):
    ours = "SELECT relname FROM pg_index JOIN pg_class ON oid = indexrelid WHERE NOT indisvalid OR relname ~ %s"
    assert sql.run(ours, ["^(accounts|games)_.*_like$"]) == []

"""The moves that are waiting share one commit, and each stands or falls alone."""

from functools import partial

import psycopg
import pytest
from django.core.management import call_command
from django.db import IntegrityError, OperationalError, connection, transaction

from common.db import sql
from common.runtime import batching
from games import models
from games.store import append, cache, log
from tests.support.client import LOCAL, ME, Client, ok, refused
from tests.support.handler import counting_queries
from tests.support.held import as_one_batch
from tests.support.memory import forget_matches


def codes(answers):
    return [answer.json().get("code", "ok") for answer in answers]


def test_waiting_moves_share_their_round_trips_and_keep_their_own_answers(api, handler):
    players = [api.guest(f"Player {number}") for number in range(6)]
    matches = [player.create(ME, LOCAL) for player in players]
    rolls = [partial(player.command, match, "roll", key="k") for player, match in zip(players, matches, strict=True)]
    with counting_queries() as queries:
        answers = as_one_batch(handler, rolls)
    statements = [query["sql"] for query in queries]
    assert len(statements) == 2 if connection.vendor == "postgresql" else statements.count("COMMIT") == 1
    forget_matches()
    for player, match, answer, again in zip(players, matches, answers, rolls, strict=True):
        assert ok(answer)["match"] == player.fetch(match)
        assert ok(answer)["events"] == ok(again())["events"] == player.log(match)[2:]


def test_one_bad_move_fails_no_other(api, ana, bia, handler):
    fine, stale, reused, ending, damaged, last = (ana.create() for _ in range(6))
    behind = log.load(stale["id"])
    ana.move(stale)
    cache.put(behind)
    ana.do(ana.create(), "roll", key="used")
    models.Match.objects.filter(id=damaged["id"]).update(version=9)
    expected = [
        (partial(ana.command, fine, "roll"), "ok"),
        (partial(ana.command, stale, "roll"), "must_shut"),
        (partial(bia.command, fine, "roll"), "not_seated"),
        (partial(Client(api.http, "stb_revoked").command, last, "roll"), "unauthenticated"),
        (partial(ana.command, reused, "roll", key="used"), "idempotency_key_reused"),
        (partial(ana.command, ending, "resign"), "ok"),
        (partial(ana.command, damaged, "roll"), "server_error"),
        (partial(ana.command, last, "roll"), "ok"),
    ]
    assert codes(as_one_batch(handler, [call for call, _ in expected])) == [code for _, code in expected]
    assert [ana.fetch(match)["version"] for match in (fine, stale, reused, ending, last)] == [3, 3, 2, 4, 3]


def test_twins_in_one_batch_are_stored_once(ana, handler):
    keyed, bare = ana.create(), ana.create()
    answers = as_one_batch(
        handler, [partial(ana.command, keyed, "roll", key="k")] * 3 + [partial(ana.command, bare, "roll")] * 3
    )
    assert [ok(answer)["events"] for answer in answers[:3]] == [ana.log(keyed)[2:]] * 3
    assert sorted(codes(answers[3:])) == ["must_shut", "must_shut", "ok"] and len(ana.log(bare)) == 3
    call_command("verify")


def test_a_commit_whose_answer_was_lost_is_not_made_again(ana, handler, monkeypatch):
    def lose_the_answer(changes, statement):
        store(changes, statement)
        raise OperationalError("server closed the connection unexpectedly")

    matches, store = [ana.create() for _ in range(3)], append._log
    monkeypatch.setattr(append, "_log", lose_the_answer)
    assert (
        codes(as_one_batch(handler, [partial(ana.command, match, "roll") for match in matches])) == ["unavailable"] * 3
    )
    assert [len(ana.log(match)) for match in matches] == [3] * 3


@pytest.mark.services
def test_a_locked_row_holds_up_only_its_own_match(ana, handler):
    locked, free = ana.create(), ana.create()
    with psycopg.connect(**connection.get_connection_params()) as frozen:
        frozen.execute("SELECT * FROM games_match WHERE id = %s FOR UPDATE", [locked["id"]])
        first, second = as_one_batch(handler, [partial(ana.command, match, "roll") for match in (locked, free)])
    assert refused(first, 503, "unavailable") and ok(second)["match"]["version"] == 3


def test_a_job_in_a_transaction_shares_nothing(database):
    asked = []
    echo = batching.batched(lambda questions: asked.append([*questions]) or questions)
    batching.run([partial(echo, 1), partial(transaction.atomic()(echo), 2), partial(echo, 3)])
    assert asked == [[2], [1, 3]]


def heartbeat(number):
    return {"id": number, "beat_at": "2030-01-01 00:00:00", "resumed_at": "2030-01-01 00:00:00"}


def test_held_back_writes_keep_their_order_and_stand_or_fall_together(database):
    with sql.transaction():
        sql.insert(models.Heartbeat, [heartbeat(1)])
        assert models.Heartbeat.objects.count() == 1
        sql.insert(models.Heartbeat, [heartbeat(2)])
        assert sql.run("SELECT count(*) FROM games_pulse")[0][0] == 2
        sql.insert(models.Heartbeat, [heartbeat(3)])
    with pytest.raises(IntegrityError), sql.transaction():
        sql.insert(models.Heartbeat, [heartbeat(4)])
        sql.insert(models.Heartbeat, [heartbeat(1)])
    with pytest.raises(ZeroDivisionError), sql.transaction():
        sql.insert(models.Heartbeat, [heartbeat(5)])
        _ = 1 / 0
    with transaction.atomic():
        with sql.transaction():
            sql.insert(models.Heartbeat, [heartbeat(6)])
        transaction.set_rollback(True)
    assert sorted(models.Heartbeat.objects.values_list("id", flat=True)) == [1, 2, 3]


@pytest.mark.parametrize("name", ["'); DROP TABLE games_event; --", "\\'", "100%s $1 \\x00", "李雷"])
def test_a_name_stays_text_among_statements_that_are_sent_together(ana, name):
    match = ana.create(ME, {"kind": "local", "name": name})
    assert match["seats"][1]["name"] == name and ana.fetch(match) == match


def test_a_new_match_whose_invite_code_is_taken_gets_another(ana, monkeypatch):
    codes = iter(["2222222222", "3333333333", "2222222222", "4444444444"])
    monkeypatch.setattr(append.invites, "new_code", lambda: next(codes))
    assert [ana.code(ana.create(ME, {"kind": "open"})) for _ in range(2)] == ["2222222222", "4444444444"]

"""Migrating fills in what the first release left empty, so that the code knows one shape."""

import pytest
from django.core.management import CommandError, call_command

from accounts.models import Block, Friendship, Player, RefusedWord
from common import times
from common.text.folding import fold
from games import models
from games.engine.events import SeatLeft
from games.services import commands
from tests.support.challenges import challenge, challenges, finished, open_list
from tests.support.client import ME, OPEN, PASSWORD, befriend, ok, refused
from tests.support.database import dump
from tests.support.jobs import run_due_jobs
from tests.support.migrating import fill_in_format_1


def names(term):
    return [player.name for player in Player.objects.search(term)]


def test_players_get_a_friend_code_and_keys(api):
    Player.objects.bulk_create([Player(name="João Ávila", username="d’Arco", username_key=fold("d’Arco"))])
    renamed = Player.objects.create(name="Bia", username="bia")
    Player.objects.filter(id=renamed.id).update(name="Inês", username="player-1", username_key="player-1")
    fill_in_format_1()
    assert (names("avila joao"), names("ines player-1"), names("bia")) == (["João Ávila"], ["Inês"], [])
    assert len({*Player.objects.values_list("code", flat=True)} - {None}) == 2 and names(renamed.code) == ["Inês"]
    refused(api.post("/auth/register", {"username": "d'Arco", "password": PASSWORD}), 409, "username_taken")


@pytest.mark.parametrize(("name", "kept"), [("Ana", "Ana"), ("Guest 1234", "ana"), ("Visitante 1234", "ana")])
def test_a_guest_keeps_a_name_that_the_server_could_not_have_made(api, name, kept):
    guest = api.guest()
    Player.objects.update(name=name)
    fill_in_format_1()
    assert ok(guest.register("ana").get("/me"))["name"] == kept


def test_an_erasure_is_finished(ana, bia):
    befriend(ana, bia)
    match = challenge(bia, ana)
    Player.objects.filter(id=ana.id).update(name="Deleted player", name_key="", deleted_at=times.now())
    fill_in_format_1()
    assert not Friendship.objects.exists()
    run_due_jobs()
    assert "ana" not in str(dump()["accounts_player"]).lower() and bia.fetch(match)["status"] == "cancelled"


def test_a_block_ends_a_friendship_and_a_challenge(ana, bia):
    befriend(ana, bia)
    match = challenge(bia, ana)
    Block.objects.create(blocker_id=ana.id, blocked_id=bia.id)
    fill_in_format_1()
    run_due_jobs()
    assert not Friendship.objects.exists() and bia.fetch(match)["status"] == "cancelled"


def test_the_spellings_of_a_refused_word_become_one_that_refuses_as_much(database):
    rows = {"Badword": True, "badword": False, "bád word": True, "other": True}
    RefusedWord.objects.bulk_create(RefusedWord(word=word, whole_word=whole) for word, whole in rows.items())
    fill_in_format_1()
    assert dict(RefusedWord.objects.values_list("word", "whole_word")) == {"Badword": False, "other": True}


def test_matches_get_their_endings_and_held_seats(api, ana, bia):
    offer = ana.do(finished(ana, bia, visibility="public"), "rematch")
    ana.do(ana.create(ME, OPEN), "leave")
    models.Participant.objects.update(ended_at=None)
    models.HeldSeat.objects.all().delete()
    models.Match.objects.update(all_held=False)
    with pytest.raises(CommandError, match="3 of 3 matches"):
        call_command("verify")
    fill_in_format_1()
    call_command("verify")
    assert (challenges(bia), challenges(ana), open_list(api)) == ([offer["id"]], [], [])


def test_a_rematch_is_known_as_one_and_is_cancelled_if_it_was_left_empty(ana, bia):
    empty, waiting = (bia.do(finished(ana, bia), "rematch") for _ in range(2))
    seat = next(seat["seat"] for seat in empty["seats"] if seat["player"] == bia.id)
    commands.change(empty["id"], lambda draft: draft.add([SeatLeft(seat, bia.id)]))
    models.Rematch.objects.all().delete()
    fill_in_format_1()
    run_due_jobs()
    assert [ana.fetch(match)["status"] for match in (empty, waiting)] == ["cancelled", "waiting"]
    assert bia.do(waiting, "leave")["status"] == "cancelled"

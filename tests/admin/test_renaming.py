"""A name that staff remove is gone, and stays gone."""

import pytest

from accounts.services import profile
from accounts.services.social import renaming
from tests.support.client import ME, OPEN, PASSWORD, invalid, ok, refused
from tests.support.contests import host, read
from tests.support.database import dump
from tests.support.jobs import run_every_job

PLAYERS = "accounts/player"


def local(name):
    return {"kind": "local", "name": name}


def told(player):
    return [(notice["type"], notice["text"]) for notice in ok(player.get("/me/inbox"))["results"]]


def test_the_name_leaves_his_username_tournaments_and_local_seats(api, bia, moderator):
    rude = api.register("toad_99", name="Toad 7")
    match, cup = rude.create(ME, local("T0AD jr"), local("Ana")), host(rude, name="The toad's cup")
    friday, hers = host(rude), (bia.create(ME, local("Toad"), OPEN, visibility="public"), host(bia, name="Toad Hall"))
    rude.do(hers[0], "join")
    moderator.act(PLAYERS, "rename", rude.id, name="Polite")
    run_every_job()
    assert [seat["name"] for seat in bia.fetch(match)["seats"]] == ["Polite", "Player 2", "Ana"]
    assert [read(bia, one)["name"] for one in (cup, friday, hers[1])] == ["A contest", "Friday", "Toad Hall"]
    assert bia.fetch(hers[0])["seats"][1]["name"] == "Toad"
    assert "toad" not in bia.get(f"/players/{rude.id}").text and ok(bia.get("/players?q=toad_99"))["results"] == []


def test_he_is_told_his_new_username_and_signs_in_with_either(api, moderator):
    rude = api.register("Sapão", name="Ana")
    moderator.act(PLAYERS, "rename", rude.id, name="Ana", username_too="on")
    username = ok(rude.get("/me"))["username"]
    text = f"Your name is now Ana, and your username is {username}. You can still sign in with the old one."
    assert told(rude) == [("renamed", text)]
    moderator.act(PLAYERS, "rename", rude.id, username_too="on")
    assert api.log_in("SAPÃO").id == api.log_in(username).id == rude.id
    assert moderator.found(PLAYERS, q="sapão") == {rude.id}
    refused(api.post("/auth/register", {"username": "Sapão", "password": "some other words"}), 409, "username_taken")
    ok(rude.post("/me/delete", {"password": PASSWORD}), 204)
    assert "sap" not in str(dump("accounts_player")).lower() and api.register("Sapão").id != rude.id


@pytest.mark.parametrize("again", ["Toad", "tóad", "T.o.a.d", "T0ad2", "xToadx", "Big Toad"])
def test_he_cannot_take_it_again(api, bia, moderator, again):
    rude = api.guest("Toad")
    moderator.act(PLAYERS, "rename", rude.id, name="Polite")
    assert told(rude) == [("renamed", "Your name is now Polite.")]
    assert invalid(rude.patch("/me", {"name": again})) == invalid(rude.post("/contests", {"name": again})) == {"name"}
    assert invalid(rude.post("/matches", {"seats": [ME, local(again)]})) == {"seats.1.name"}
    account = {"username": again.replace(" ", "_"), "name": again, "password": "some other words"}
    assert invalid(rude.post("/auth/register", account)) == {"username", "name"}
    assert ok(rude.patch("/me", {"name": "Tom"}))["name"] == "Tom" and ok(bia.patch("/me", {"name": again}))


def test_a_save_that_was_under_way_does_not_bring_it_back(ana, monkeypatch):
    def renamed_meanwhile(player, **names):
        renaming.rename(player, "Polite")

    monkeypatch.setattr(profile.name_checks, "check_changes", renamed_meanwhile)
    assert invalid(ana.patch("/me", {"name": "Ana"})) == {"name"} and ok(ana.get("/me"))["name"] == "Polite"


def test_a_short_name_refuses_no_longer_word(api, moderator):
    short = api.register("alice", name="Al")
    moderator.act(PLAYERS, "rename", short.id)
    assert ok(short.patch("/me", {"name": "Alan"}))["username"] == "alice"
    assert invalid(short.patch("/me", {"name": "Big AL"})) == {"name"}


def test_staff_name_the_word_and_only_what_holds_it_is_replaced(api, moderator):
    rude = api.register("toadface", name="Maria Silva")
    cups = [host(rude, name=name) for name in ("Maria Silva's cup", "Toad Hall")]
    moderator.act(PLAYERS, "rename", rude.id, offensive="toad")
    me = ok(rude.get("/me"))
    assert me["name"] == "Maria Silva" and me["username"].startswith("player-")
    assert [read(rude, cup)["name"] for cup in cups] == ["Maria Silva's cup", "A contest"]
    assert invalid(rude.patch("/me", {"name": "Mr Toad"})) == {"name"}
    moderator.act(PLAYERS, "rename", rude.id, offensive="silva")
    assert ok(rude.get("/me"))["name"].startswith("Player ") and ok(rude.patch("/me", {"name": "Maria"}))


def test_a_new_name_that_holds_the_old_one_still_removes_it(api, moderator):
    moderator.act(PLAYERS, "rename", (rude := api.guest("Toad")).id, name="Toadflax")
    assert invalid(rude.patch("/me", {"name": "Toad"})) == {"name"} and ok(rude.patch("/me", {"name": "Toadflax"}))


@pytest.mark.parametrize(("username", "comes_back"), [("anabela", True), ("Anabela_9", True), ("toad", False)])
def test_renaming_back_undoes_a_mistake(api, moderator, username, comes_back):
    ana = api.register(username, name="Anabela")
    moderator.act(PLAYERS, "rename", ana.id, username_too="on")
    assert ok(ana.get("/me/export"))["removed_names"] == ["Anabela", username]
    moderator.act(PLAYERS, "rename", ana.id, name="Anabela")
    assert (ok(ana.patch("/me", {"name": "Anabela Maria"}))["username"] == username) == comes_back
    assert ok(ana.get("/me/export"))["removed_names"] == ([] if comes_back else ["toad"])


def test_a_merge_does_not_free_the_name(api, ana, moderator):
    moderator.act(PLAYERS, "rename", ana.id)
    ok((account := api.register()).post("/me/merge", {"token": ana.token}))
    assert invalid(account.patch("/me", {"name": "Ana"})) == {"name"}


def test_a_staff_member_keeps_her_username(api, moderator, root):
    root.act(PLAYERS, "rename", moderator.player.id, name="Support")
    assert ok(api.log_in("mod").get("/me"))["username"] == "mod"

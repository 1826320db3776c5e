"""Support lets a player back in."""

import re

import pytest
from django.contrib.auth.models import Permission

from accounts.models import Player
from tests.support.client import PASSWORD, invalid, ok, refused
from tests.support.database import dump
from tests.support.jobs import run_every_job
from tests.support.staff import log_lines, said

PLAYERS, ADDRESS, NEW = "accounts/player", "ana@example.org", "a new pass phrase"


def token_for(staff, player):
    page = staff.send(staff.ask(PLAYERS, "recover", player.id), reason="Knew her last match")
    return re.search(r"/account/recover\?token=([\w-]+)", page.text)[1]


def recover(api, token, **body):
    return api.post("/auth/recover", {"token": token} | body)


@pytest.fixture
def member(api, mailbox):
    member = api.register("ana", email=ADDRESS)
    ok(api.post("/auth/email/confirm", {"token": mailbox.token(ADDRESS)}), 204)
    return member


def test_a_guest_who_lost_her_phone_gets_her_account_and_her_lobby_back(api, ana, root):
    lobby, token = ana.create({"kind": "me"}, {"kind": "open"}), token_for(root, ana)
    assert log_lines() == ["Make a recovery link | Knew her last match"] and token not in str(dump())
    assert api.http.get(f"/account/recover?token={token}").status_code == ana.get("/me").status_code == 200
    assert invalid(recover(api, token, password=NEW)) == {"password"}
    back = api.session(recover(api, token, device_name="New phone"))
    run_every_job()
    assert back.id == ana.id and back.fetch(lobby)["status"] == "waiting"
    refused(ana.get("/me"), 401, "unauthenticated")
    assert [device["name"] for device in ok(back.get("/me/devices"))["results"]] == ["New phone"]
    assert [notice["type"] for notice in ok(back.get("/me/inbox"))["results"]] == ["account_recovered"]
    assert invalid(recover(api, token)) == {"token"}


def test_a_member_may_choose_a_new_password_and_a_weak_one_costs_no_link(api, root):
    member = api.register("ana")
    ok(recover(api, token_for(root, member)))
    assert api.log_in("ana", PASSWORD).id == member.id
    token = token_for(root, member)
    assert invalid(recover(api, token, password="short")) == {"password"}
    ok(recover(api, token, password=NEW))
    assert api.log_in("ana", NEW).id == member.id
    refused(api.post("/auth/login", {"login": "ana", "password": PASSWORD}), 401, "bad_credentials")


def test_the_confirmed_address_is_warned_and_a_reset_cancels_the_link(api, member, mailbox, root):
    token = token_for(root, member)
    warning = mailbox.take(ADDRESS)
    assert "recovery link" in warning["Subject"] and token not in str(warning)
    ok(api.post("/auth/password-reset", {"email": ADDRESS}), 202)
    reset = mailbox.token(ADDRESS)
    assert invalid(recover(api, reset)) == {"token"}
    assert invalid(api.post("/auth/password-reset/confirm", {"token": token, "password": NEW})) == {"token"}
    ok(api.post("/auth/password-reset/confirm", {"token": reset, "password": NEW}), 204)
    assert invalid(recover(api, token)) == {"token"}


def test_a_link_lasts_a_day_and_until_the_next_or_a_new_password(api, clock, root):
    member = api.register()
    replaced, token = token_for(root, member), token_for(root, member)
    assert invalid(recover(api, replaced)) == {"token"}
    ok(member.post("/me/password", {"current": PASSWORD, "password": NEW}), 204)
    assert invalid(recover(api, token)) == {"token"}
    in_time, late = token_for(root, member), token_for(root, api.guest())
    clock.run(24 * 3600 - 1)
    ok(recover(api, in_time))
    clock.run(1)
    assert invalid(recover(api, late)) == {"token"}


def test_confirming_an_address_leaves_the_link_and_a_sign_out_by_staff_ends_it(api, mailbox, root):
    member = api.register(email=ADDRESS)
    token = token_for(root, member)
    ok(api.post("/auth/email/confirm", {"token": mailbox.token(ADDRESS)}), 204)
    ok(recover(api, token))
    token = token_for(root, member)
    root.act(PLAYERS, "sign_out", member.id)
    assert invalid(recover(api, token)) == {"token"}


def test_a_staff_account_is_never_handed_over(api, moderator, root):
    for staff in (moderator, root):
        assert "cannot be handed over" in root.act(PLAYERS, "recover", staff.player.id)
    appointed, promoted = api.register(), api.register()
    tokens = token_for(root, appointed), token_for(root, promoted)
    root.act(PLAYERS, "appoint", appointed.id), root.act(PLAYERS, "dismiss", appointed.id)
    Player.objects.filter(id=promoted.id).update(is_staff=True)
    assert [invalid(recover(api, token)) for token in tokens] == [{"token"}] * 2


def test_it_takes_a_permission_that_moderators_lack(api, ana, moderator):
    assert "recovery" not in moderator.page(f"{PLAYERS}/{ana.id}/change/")
    assert "token=" not in moderator.ask(PLAYERS, "recover", ana.id, confirmed="1", reason="x").text
    moderator.player.user_permissions.add(Permission.objects.get(codename="recover_player"))
    assert "No email can warn the owner" in moderator.ask(PLAYERS, "recover", ana.id).text
    ok(recover(api, token_for(moderator, ana)))


def test_a_second_click_leaves_the_first_link_working(api, ana, root):
    asked = root.ask(PLAYERS, "recover", ana.id)
    token = re.search(r"token=([\w-]+)", root.send(asked).text)[1]
    assert "not been done again" in said(root.send(asked)) and ok(recover(api, token))


def test_a_moderator_sends_a_reset_to_a_confirmed_address_only(api, member, mailbox, moderator, settings):
    unconfirmed = api.register(email="bia@example.org")
    mailbox.take("bia@example.org")
    assert "does not apply" in moderator.act(PLAYERS, "send_reset", unconfirmed.id) and mailbox.deliver() == []
    moderator.act(PLAYERS, "send_reset", member.id)
    ok(api.post("/auth/password-reset/confirm", {"token": mailbox.token(ADDRESS), "password": NEW}), 204)
    assert log_lines() == ["Send a password reset | Because"]
    settings.SENDS_MAIL = False
    assert "mail" in moderator.act(PLAYERS, "send_reset", member.id) and len(log_lines()) == 1

"""A moderator sets up an authenticator from a link."""

import re
from base64 import b32decode

import pytest
from django.test import Client
from django_otp.oath import totp
from django_otp.plugins.otp_totp.models import TOTPDevice

from tests.support.client import PASSWORD
from tests.support.staff import hidden_fields, log_lines

PLAYERS = "accounts/player"


@pytest.fixture
def boss(root, settings):
    settings.ADMIN_OTP, settings.OTP_TOTP_THROTTLE_FACTOR = True, 0
    session = root.session
    session["otp_device_id"] = TOTPDevice.objects.create(user=root.player).persistent_id
    session.save()
    return root


def link_from(boss, action, player):
    return re.search(r"/admin/authenticator/\?token=[\w-]+", boss.send(boss.ask(PLAYERS, action, player.id)).text)[0]


def code_for(page, step=0):
    return f"""{totp(b32decode(re.search('id="secret">([A-Z2-7]+)', page.text)[1]), drift=step):06}"""


def enroll(browser, link):
    page = browser.post(link, {"password": PASSWORD})
    assert browser.post(link, hidden_fields(page.text) | {"code": code_for(page)}).url == "/admin/"
    return page


def test_a_new_moderator_gets_in_by_the_link_and_her_password(api, boss, client):
    link = link_from(boss, "appoint", api.register("mod"))
    for page in (
        boss.get(link),
        boss.post(link, {"password": "a guess"}),
        boss.post(link, {"key": "00" * 20, "code": "1"}),
    ):
        assert "otpauth" not in page.text and 'id="secret"' not in page.text
    page = client.post(link, {"password": PASSWORD})
    reloaded = client.post(link, {"password": PASSWORD})
    again = client.post(link, hidden_fields(reloaded.text) | {"code": "x"})
    assert "This code is wrong" in again.text and TOTPDevice.objects.count() == 1
    client.post(link, hidden_fields(again.text) | {"code": code_for(page)})
    assert client.get("/admin/").status_code == 200 and client.get(link).status_code == 400
    sign_in = {"username": "mod", "password": PASSWORD, "code": code_for(page, 1)}
    assert Client().post("/admin/login/", sign_in).status_code == 302


def test_a_superuser_resets_a_lost_authenticator(api, boss, client):
    old = enroll(client, link_from(boss, "appoint", mod := api.register("mod")))
    assert 'value="reset_authenticator"' not in client.get(f"/admin/{PLAYERS}/{boss.player.id}/change/").text
    unused, link = (link_from(boss, "reset_authenticator", mod) for _ in range(2))
    assert (client.get("/admin/").status_code, client.get(unused).status_code) == (302, 400)
    sign_in = {"username": "mod", "password": PASSWORD, "code": code_for(old, 1)}
    assert "ask a superuser" in client.post("/admin/login/", sign_in).text
    enroll(client, link)
    assert client.get("/admin/").status_code == 200 and log_lines()[-1] == "Reset the authenticator | Because"


def test_a_link_ends_after_a_day_and_with_the_appointment(api, boss, client, clock):
    late = link_from(boss, "appoint", api.register())
    clock.run(24 * 3600)
    dismissed = link_from(boss, "appoint", mod := api.register())
    boss.act(PLAYERS, "dismiss", mod.id)
    for link in (late, dismissed, "/admin/authenticator/"):
        assert client.post(link, {"password": PASSWORD}).status_code == 400


def test_a_secret_that_was_shown_for_an_old_password_is_not_kept(api, boss, client):
    link = link_from(boss, "appoint", mod := api.register())
    page = client.post(link, {"password": PASSWORD})
    mod.post("/me/password", {"current": PASSWORD, "password": "a new pass phrase"})
    assert client.post(link, hidden_fields(page.text) | {"code": code_for(page)}).status_code == 200
    assert TOTPDevice.objects.count() == 1


def test_there_is_no_link_on_a_site_without_codes(api, root):
    assert "done for 1 row" in root.act(PLAYERS, "appoint", (mod := api.register()).id)
    assert "authenticator" not in root.page(f"{PLAYERS}/{mod.id}/change/")

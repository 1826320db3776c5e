import re

import pytest

from accounts.models import Player
from common.text import codes
from tests.support.client import PASSWORD, Client, invalid, ok, refused
from tests.support.database import dump


def test_a_guest_needs_nothing(api):
    guest = api.session(api.post("/auth/guest"), 201)
    me = ok(guest.get("/me"))
    assert me.pop("name").startswith("Guest ") and re.fullmatch("[2-9A-HJKMNP-TV-Z]{8}", me.pop("code"))
    assert me == {
        "id": guest.id,
        "username": None,
        "is_guest": True,
        "avatar": None,
        "email": None,
        "email_confirmed": False,
        "confirmed_email": None,
        "language": "en",
        "has_password": False,
        "identities": [],
        "accepted_terms": None,
        "muted": [],
        "challenges_from": "anyone",
    }


def test_a_guest_who_registers_keeps_id_name_history_and_token(api, ana):
    match = ana.create()
    assert ana.register("ana").id == ana.id
    phone = api.log_in("ana")
    assert ok(phone.get("/me")).items() >= {"id": ana.id, "name": "Ana", "is_guest": False}.items()
    assert ok(phone.get("/me/matches"))["results"] == ok(ana.get("/me/matches"))["results"] == [ana.fetch(match)]


def test_a_member_who_registers_again_gets_another_account(api):
    member = api.register("ana")
    assert member.register("bia").id != member.id
    assert ok(member.get("/me"))["username"] == "ana"


@pytest.mark.parametrize("spelling", ["JOSÉ", " josé ", "jose\u0301", "ｊｏｓé", "jo\u200bsé"])
def test_usernames_match_whatever_their_case_form_and_spaces(api, ana, spelling):
    jose = api.register("José")
    assert api.log_in(spelling).id == jose.id
    refused(ana.post("/auth/register", {"username": spelling, "password": PASSWORD}), 409, "username_taken")
    assert ok(ana.get("/me"))["is_guest"]


@pytest.mark.parametrize(
    "wrong", [{"username": "a@b"}, {"username": "a＠b"}, {"password": "password"}, {"password": "x"}, {"email": "no"}]
)
def test_a_bad_registration_names_its_field(api, wrong):
    assert invalid(api.post("/auth/register", {"username": "ana", "password": PASSWORD} | wrong)) == set(wrong)
    assert not Player.objects.exists()


@pytest.mark.parametrize(("login", "password"), [("ana", "wrong"), ("nobody", PASSWORD), ("ana", f" {PASSWORD}")])
def test_wrong_credentials(api, login, password):
    api.register("ana")
    refused(api.post("/auth/login", {"login": login, "password": password}), 401, "bad_credentials")


def test_logging_out_revokes_only_that_device(api):
    phone, tablet = api.register("ana"), api.log_in("ana")
    ok(phone.post("/auth/logout"), 204)
    refused(phone.get("/me"), 401, "unauthenticated")
    assert ok(tablet.get("/me"))["id"] == phone.id


def test_neither_tokens_nor_passwords_are_stored(api):
    token, stored = api.register("ana").token, str(dump())
    assert token not in stored and PASSWORD not in stored and "argon2id" in stored


@pytest.mark.parametrize("name", ["李雷", "Ζωή", "👩‍👩‍👧", "<b>x</b>", "x" * 40, "'; DROP TABLE--"])
def test_names_take_any_script(ana, name):
    assert ok(ana.patch("/me", {"name": name}))["name"] == name


@pytest.mark.parametrize("name", ["", "  ", "x" * 41, "a\nb", "a\x00", "\u200b", "\u3164", "\u202eabc", 5, ["a"]])
def test_names_that_are_refused(ana, name):
    assert invalid(ana.patch("/me", {"name": name})) == {"name"}


def test_a_new_name_shows_in_matches_at_once(ana):
    match = ana.create()
    ok(ana.patch("/me", {"name": "Aninha"}))
    assert ana.move(match)["seats"][0]["name"] == "Aninha"


def test_changing_the_email_needs_the_password(api):
    member = api.register()
    assert invalid(member.patch("/me", {"email": "a@example.org", "name": "New"})) == {"password"}
    assert invalid(member.patch("/me", {"email": "a@example.org", "password": "wrong"})) == {"password"}
    assert ok(member.get("/me"))["name"] != "New"
    assert ok(member.patch("/me", {"email": "a@example.org", "password": PASSWORD}))["email"] == "a@example.org"


def test_the_language_starts_from_the_header(api):
    guest = api.session(api.post("/auth/guest", headers={"Accept-Language": "pt"}), 201)
    assert ok(guest.get("/me"))["language"] == "pt-BR"
    assert ok(guest.patch("/me", {"language": "en"}))["language"] == "en"


@pytest.mark.parametrize("path", ["/me", "/matches", "/openapi.json"])
def test_a_bad_token_is_refused_even_where_none_is_needed(api, path):
    refused(Client(api.http, "stb_wrong").get(path), 401, "unauthenticated")
    assert api.get(path, headers={"Authorization": "Basic YTpi"}).headers["WWW-Authenticate"] == "Bearer"


def test_registering_cannot_replace_a_password_that_a_guest_has_set(ana):
    ok(ana.post("/me/password", {"password": PASSWORD}), 204)
    assert invalid(ana.post("/auth/register", {"username": "ana", "password": "a thief's phrase"})) == {"password"}
    assert invalid(ana.patch("/me", {"name": "New", "password": "wrong"})) == {"password"}
    assert ana.register("ana").id == ana.id


def test_signing_in_names_the_device(api):
    guest = ok(api.post("/auth/guest"), 201)
    phone = Client(api.http, guest["token"])
    registered = ok(phone.post("/auth/register", {"username": "ana", "password": PASSWORD}), 201)
    tablet = ok(api.post("/auth/login", {"login": "ana", "password": PASSWORD}))
    listed = {device["id"]: device["current"] for device in ok(phone.get("/me/devices"))["results"]}
    assert registered["device"] == guest["device"] and listed == {guest["device"]: True, tablet["device"]: False}


def test_a_friend_code_is_never_given_twice(api, monkeypatch):
    drawn = iter(["AAAAAAAA", "AAAAAAAA", "BBBBBBBB"])
    monkeypatch.setattr(codes, "new_code", lambda length: next(drawn))
    assert [ok(api.guest().register().get("/me"))["code"] for _ in range(2)] == ["AAAAAAAA", "BBBBBBBB"]


@pytest.mark.parametrize("language", ["en", "pt-BR"])
def test_a_guest_who_never_chose_a_name_takes_the_username(api, language):
    guest = api.session(api.post("/auth/guest", headers={"Accept-Language": language}), 201)
    ok(guest.patch("/me", {"name": ok(guest.get("/me"))["name"], "language": "en"}))
    assert ok(guest.register("ana").get("/me"))["name"] == "ana"


def test_a_name_that_was_chosen_stays_even_if_it_looks_like_one_of_ours(api):
    renamed = api.guest()
    ok(renamed.patch("/me", {"name": "Guest 0007"}))
    assert [ok(guest.register().get("/me"))["name"] for guest in (renamed, api.guest("Guest 0007"))] == 2 * [
        "Guest 0007"
    ]


def test_registering_again_with_the_same_token_succeeds_again(ana, mailbox):
    body = {"username": "ana", "password": PASSWORD, "email": "ana@example.org"}
    assert ok(ana.post("/auth/register", body), 201) == ok(ana.post("/auth/register", body), 201)
    for change in ({"password": "some other phrase"}, {"email": "ana@example.com"}, {"name": "Another"}):
        refused(ana.post("/auth/register", body | change), 409, "username_taken")
    assert Player.objects.count() == len(mailbox.deliver()) == 1


def test_a_dead_token_does_not_stop_a_sign_in_or_a_reset(api, member, mailbox):
    ok(member.post("/auth/logout"), 204)
    ok(member.post("/auth/password-reset", {"email": "ana@example.org"}), 202)
    reset = {"token": mailbox.token("ana@example.org"), "password": "a new pass phrase"}
    ok(member.post("/auth/password-reset/confirm", reset), 204)
    assert member.log_in("ana", reset["password"]).id == member.id


def test_terms_and_preferences_are_kept(ana, clock):
    changes = {"accepted_terms": "2030-01", "muted": ["challenge", "your_turn"], "challenges_from": "friends"}
    assert ok(ana.patch("/me", changes)).items() >= changes.items()
    first = ok(ana.get("/me/export"))["accepted_terms_at"]
    clock.run(60)
    assert ok(ana.patch("/me", {"accepted_terms": "2030-01", "muted": []})).items() >= (changes | {"muted": []}).items()
    assert first and ok(ana.get("/me/export"))["accepted_terms_at"] == first
    wrong = {"accepted_terms": "", "muted": ["everything"], "challenges_from": "nobody"}
    assert invalid(ana.patch("/me", wrong)) == set(wrong)

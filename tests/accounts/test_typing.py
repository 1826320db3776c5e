"""Names and passwords as phones send them."""

import sys
import time
import unicodedata
from contextlib import closing, suppress
from functools import partial

import pytest
import regex
from django.contrib.auth.hashers import make_password
from django.core.management import CommandError, call_command
from django.db import connections

from accounts.errors import UsernameTaken
from accounts.models import Player, RefusedWord
from accounts.services.auth import signin
from accounts.services.names import usernames
from common import limits
from common.errors import RateLimited
from common.text import lookalikes
from common.text.folding import fold, is_one_visible_line
from tests.support.client import PASSWORD, invalid, ok, refused
from tests.support.migrating import fill_in_format_1
from tests.support.threads import at_once

COMPOSED = "pão de queijo à noite"
DECOMPOSED = unicodedata.normalize("NFD", COMPOSED)


def register(api, username):
    return api.post("/auth/register", {"username": username, "password": PASSWORD})


def stored_by_the_first_release(username, password=PASSWORD):
    keys = {"username": username, "username_key": fold(username), "name": username}
    (player,) = Player.objects.bulk_create([Player(**keys, is_guest=False, password=make_password(password))])
    fill_in_format_1()
    return str(player.id)


@pytest.mark.parametrize("chosen", [COMPOSED, DECOMPOSED, COMPOSED.replace(" ", "\xa0", 1)])
def test_a_password_works_in_any_form(api, chosen):
    ana = api.register("ana", password=chosen)
    for typed in (COMPOSED, DECOMPOSED, DECOMPOSED.replace(" ", "\u3000")):
        assert api.log_in("ana", typed).id == ana.id
    refused(api.post("/auth/login", {"login": "ana", "password": "pao de queijo a noite"}), 401, "bad_credentials")
    ok(ana.post("/me/delete", {"password": DECOMPOSED}), 204)


def test_a_passwords_length_is_counted_composed(api):
    assert invalid(api.post("/auth/register", {"username": "x", "password": "e\u0301" * 4})) == {"password"}


@pytest.mark.parametrize(
    ("stored", "typed"),
    [
        (DECOMPOSED, DECOMPOSED),
        (DECOMPOSED, COMPOSED),
        (COMPOSED, DECOMPOSED),
        ("ã\xa0a\u0303 mix", "ã\xa0a\u0303 mix"),
    ],
)
def test_a_password_that_the_first_release_stored_still_works(api, stored, typed):
    assert stored_by_the_first_release("ana", stored) == api.log_in("ana", typed).id


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        *(("d’Arco", f"d{mark}Arco") for mark in "'‘ʼ´`′＇"),
        ("Oʻzbek", "o'zbek"),
        ("«Ana»", '"ana"'),
        ("Ana-Bia", "Ana\u2011Bia"),
        ("a--b", "a—b"),
        ("Ana Bia", "Ana\xa0 Bia"),
        ("ışık", "IŞIK"),
        ("İpek", "ipek"),
        ("Οδός", "ΟΔΟΣ"),
        ("Straße", "STRASSE"),
        ("Ìlga", "i\u0307\u0300lga"),
        ("Ștefan", "Ştefan"),
        ("علي١٢", "علی۱۲"),
        ("محمد", "محـمد"),
        ("bob", "bob\U000e0100"),
        ("bob", "b\u2065ob"),
        ("bob", "bоb"),
    ],
)
def test_another_keyboard_spells_the_same_username(api, name, typed):
    owner = api.register(name)
    assert api.log_in(typed).id == owner.id
    refused(register(api, typed), 409, "username_taken")
    assert Player.objects.get().username_key == fold(name)


@pytest.mark.parametrize(("name", "copy"), [("Bob", "Вob"), ("Ivan", "ꓲvan"), ("ΑΝΝΑ", "Anna"), ("Сара", "Capa")])
def test_a_username_that_only_looks_the_same_is_taken(api, name, copy):
    api.register(name)
    refused(register(api, copy), 409, "username_taken")


def test_createsuperuser_refuses_a_lookalike(api, monkeypatch):
    monkeypatch.setattr("config.management.commands.createsuperuser.prepare_database", lambda: None)
    api.register("Bob")
    with pytest.raises(CommandError, match="looks like one that is taken"):
        call_command("createsuperuser", interactive=False, username="Вob")
    call_command("createsuperuser", interactive=False, username="Rob")
    assert Player.objects.get(is_superuser=True).username == "Rob"


def test_honest_names_live_side_by_side(api):
    latin = ["joao", "joão", "amie", "arnie", "Ian", "Lan", "ana10", "analo", "anna", "Toma", "Søren", "Soren"]
    others = [
        "Άννα",
        "Анна",
        "Алла",
        "Тома",
        "йод",
        "иод",
        "민수",
        "민서",
        "李雷",
        "はな",
        "ばな",
        "राम",
        "रमा",
        "👍",
        "👍🏽",
    ]
    for name in latin + others:
        ok(register(api, name), 201)


def test_registrations_that_race_make_one_of_the_lookalikes(database, monkeypatch):
    def attempt(name):
        with closing(connections["default"]), suppress(UsernameTaken):
            signin.register(None, name, PASSWORD)

    is_taken = usernames.is_taken
    monkeypatch.setattr(usernames, "is_taken", lambda name: (is_taken(name), time.sleep(0.3))[0])
    at_once(partial(attempt, name) for name in ("d'Arco", "d’Arco", "dʼArco"))
    assert Player.objects.count() == 1


def test_old_usernames_that_now_count_as_one_each_sign_in_to_their_own(api):
    old = {name: stored_by_the_first_release(name) for name in ("d'Arco", "d’Arco", "bob", "bоb", "bob\U000e0100")}
    assert {name: api.log_in(name.upper()).id for name in old} == old
    refused(api.post("/auth/login", {"login": "d‘Arco", "password": PASSWORD}), 401, "bad_credentials")
    refused(register(api, "d‘Arco"), 409, "username_taken")


def test_every_spelling_shares_one_count_of_guesses(api, settings):
    api.register("bob")
    settings.RATE_LIMITS = True
    tries = [{"login": "bob" + chr(0xE0100 + number), "password": "wrong"} for number in range(20)]
    assert {api.post("/auth/login", body).status_code for body in tries} == {401}
    with pytest.raises(RateLimited):
        limits.GUESSES_AT_A_LOGIN.check("bob")


def test_nothing_that_unicode_calls_ignorable_is_a_name_or_changes_one():
    every = "".join(map(chr, range(sys.maxunicode + 1)))
    ignorable = regex.findall(r"\p{Default_Ignorable_Code_Point}", every)
    assert len(ignorable) > 4000 and not any(map(is_one_visible_line, ignorable))
    assert {lookalikes.spelling(f"b{character}ob") for character in ignorable} == {"bob"}


@pytest.mark.parametrize("name", ["\u2065", "\ufff0", "\U000e0fff", "\u17b4", "\ufdd0", "\U0001d159", "\u0378 \u2800"])
def test_a_name_that_shows_nothing_is_invalid(api, name):
    assert invalid(api.post("/auth/guest", {"name": name})) == {"name"} and invalid(register(api, name)) == {"username"}


@pytest.mark.parametrize("name", ["\U0001fae9", "\U0001fc00", "\U00031350"])
def test_an_emoji_or_a_letter_that_is_newer_than_python_is_a_name(api, name):
    assert ok(api.guest(name).get("/me"))["name"] == name


def test_a_refused_word_is_found_behind_lookalikes(api):
    RefusedWord.objects.create(word="cop")
    for name in ("sсoрe", "sc\u2065ope"):
        assert invalid(api.post("/auth/guest", {"name": name})) == {"name"}
    api.guest("сорока")

"""Staff find people as support hears of them."""

import json
from uuid import UUID

import pytest
from django.db import connection

from accounts.models import Player
from accounts.services import erasure
from common.text import searching
from tests.support.client import ok
from tests.support.database import dump

PLAYERS = "accounts/player"
SPELLINGS = {
    "João Ávila": ["joao", "avila", "avila joao", "ÁVILA,  João", "joa vil", "Joa\u0303o", "ｊｏａｏ"],
    "Søren Łukasz": ["lukasz soren", "SØREN"],
    "Đorđe Weiß": ["dorde weiss", "WEIẞ"],
    "Þóra Guðrún Ægis": ["thora gudrun aegis"],
    "İpek Yılmaz": ["ipek yilmaz"],
    "Nguyễn Thị": ["thi nguyen"],
    "Rui D’Arco–Sá": ["d'arco-sa", "d’arco"],
    "Пётр Οδυσσεύς": ["ΟΔΥΣΣΕΥΣ петр"],
    "김민수 🎲": ["민수", "🎲"],
    "100% a_b": ["%", "_"],
}


def names(term):
    return [player.name for player in Player.objects.search(term)]


def test_words_are_found_in_any_order_and_without_accents(database):
    for name in SPELLINGS:
        Player.objects.create(name=name)
    for name, terms in SPELLINGS.items():
        assert {term: names(term) for term in terms} == {term: [name] for term in terms}
    assert names("joao soren") == names(",") == names("\u0301") == []


def test_the_words_may_come_from_the_name_the_username_and_both_addresses(database):
    player = Player.objects.create(name="Zé", username="Pião", email="Old@one.org", new_email="New@açaí.org")
    for term in ("piao ze", "old@one.org", "ze NEW@acai.org", player.code.lower(), str(player.id)):
        assert names(term) == ["Zé"], term


def test_players_are_found_as_the_web_client_shows_them(database):
    Player.objects.create(id=UUID(int=0x1234), name="João Ávila", username="jota", email="j@one.org")
    Player.objects.create(id=UUID(int=0xAB12), name="Guest #7777")
    for term in ("@jota", "João Ávila @jota", "@one.org"):
        assert names(term) == ["João Ávila"], term
    for term in ("#ab12", "Guest #7777 #AB12", "guest#ab12", "Guest #7777"):
        assert names(term) == ["Guest #7777"], term
    assert names("Guest #1234") == names("@nobody") == []


def test_an_erasure_leaves_nothing_to_find(database):
    player = Player.objects.create(name="João Ávila")
    erasure.erase(str(player.id))
    assert names("avila") == names("deleted") == names(player.code) == []
    assert "vila" not in str(dump()["accounts_player"])


def test_a_term_over_the_limits_finds_more_and_never_fails(moderator, ana):
    within = "a " * (searching.MOST_WORDS - 1)
    assert moderator.found(PLAYERS, q=f"{within} ana nobody") == {ana.id}
    assert moderator.found(PLAYERS, q=f"{within} nobody") == moderator.found(PLAYERS, q="ﷺ" * 500) == set()
    assert names("x" * 60_000) == []


def test_every_screen_searches_so(api, moderator, ana):
    joao = api.guest("João Ávila")
    match = joao.create()["id"]
    report = ok(ana.post("/reports", {"player": joao.id, "reason": "name"}), 201)["id"]
    for path, key in {PLAYERS: joao.id, "games/match": match, "accounts/report": report}.items():
        assert moderator.found(path, q="avila joao") == {key}


def test_a_contest_is_found_so_by_its_name_or_its_host(api, moderator, ana):
    hosts = {"Copa São João": ana, "Friday Cup": api.guest("Inês")}
    copa, cup = (ok(host.post("/contests", {"name": name}), 201)["id"] for name, host in hosts.items())
    for term, key in {"joao COPA": copa, "cúp friday": cup, "ines": cup}.items():
        assert moderator.found("contests/contest", q=term) == {key}


@pytest.mark.services
def test_postgresql_expects_many_rows_from_a_search_that_finds_everyone(database):
    """If it expects a few, it looks up the matches of each in turn."""
    Player.objects.bulk_create(Player(name="Ana", keyed_from="Ana   ", search_key="ana") for _ in range(1000))
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE accounts_player")
    (plan,) = json.loads(Player.objects.search("ana").explain(format="json"))
    assert plan["Plan"]["Plan Rows"] > 300

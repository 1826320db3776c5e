"""What generated clients send, and what staff tell apps."""

from datetime import timedelta

import pytest

from accounts.models import AppSettings
from accounts.services import app_settings
from common import times
from tests.support.client import LOCAL, ME, OPEN, PASSWORD, Client, invalid, ok, play_out, refused
from tests.support.programs import eventually


@pytest.fixture
def staff_set(database):
    def change(**values):
        AppSettings.objects.update_or_create(id=1, defaults=values)
        app_settings.current.cache_clear()

    app_settings.current.cache_clear()
    yield change
    app_settings.current.cache_clear()


def version(text):
    return {"X-App-Version": text}


def test_nothing_is_set_at_first(api, staff_set):
    answer = ok(Client(api.http, "stb_dead").get("/app"))
    assert answer.pop("now").endswith("Z")
    assert answer == {
        "name": "Shut the Box",
        "bot_name": "Hops",
        "languages": ["en", "pt-BR"],
        "sandbox": False,
        "reactions": ["hello", "good_luck", "nice", "ouch", "wow", "good_game"],
        "min_versions": {},
        "notice": None,
        "links": {},
        "terms_version": None,
        "mail": True,
        "oidc_providers": [],
        "push_services": [],
        "web_push_key": None,
    }


def test_the_notice_is_in_the_callers_language_until_its_time(api, staff_set, clock):
    def notice(language):
        return ok(api.get("/app", {"Accept-Language": language}))["notice"]

    staff_set(notice_en="Back at six")
    assert notice("pt-BR") == {"text": "Back at six", "until": None}
    staff_set(notice_pt="Voltamos às seis", notice_until=(until := times.now() + timedelta(hours=1)))
    assert notice("pt-BR") == {"text": "Voltamos às seis", "until": times.stamp(until)}
    assert notice("fr")["text"] == "Back at six"
    clock.run(3601)
    assert notice("en") is None


@pytest.mark.parametrize("stated", ["ios/1.8.99", "IOS/1.8", "ios/1", "ios/1.8.0+900", "ios/1.8 (12)", "ios/0.10.0"])
def test_an_old_app_can_only_ask_export_and_delete(ana, staff_set, stated):
    staff_set(min_ios="1.9.0")
    for call in (ana.get("/me", version(stated)), ana.post("/matches", headers=version(stated))):
        assert refused(call, 403, "app_outdated")["min_version"] == "1.9.0"
    assert ok(ana.get("/app", version(stated)))["min_versions"] == {"ios": "1.9.0"}
    assert ok(ana.get("/me/export", version(stated)))["matches"] == []
    ok(ana.post("/me/delete", headers=version(stated)), 204)


@pytest.mark.parametrize("stated", ["ios/1.10", "ios/1.9", "ios/1.9.0-beta.2", "ios/2", "android/0.1", "web/1.0"])
def test_a_new_enough_app_is_served(ana, staff_set, stated):
    staff_set(min_ios="1.9.0")
    ok(ana.get("/me", version(stated)))


@pytest.mark.parametrize("stated", ["", "ios", "1.2.0", "ios/", "ios/one", "ios/1..2", "ios/" + "9" * 5000, "ios/1,2"])
def test_a_header_that_cannot_be_read_is_named_and_changes_nothing(ana, stated):
    assert invalid(ana.post("/matches", headers=version(stated))) == {"X-App-Version"}
    assert ok(ana.get("/me/matches"))["results"] == []


@pytest.mark.slow
def test_a_running_server_learns_of_a_change_and_refuses_sockets_too(own_server):
    ana = own_server.start().api.guest()
    ok(ana.get("/me", version("android/1.0")))
    own_server.shell("AppSettings.objects.create(id=1, min_android='1.4')")
    eventually(lambda: ana.get("/me", version("android/1.0")).status_code == 403)
    with ana.socket("/ws/v1/me", headers=version("android/1.0")) as socket:
        assert socket.closing() == (4403, "app_outdated")
    asking = {"Origin": "https://a.example", "Access-Control-Request-Method": "GET"}
    assert "x-app-version" in ana.request("OPTIONS", "/me", headers=asking).headers["Access-Control-Allow-Headers"]


def test_null_is_a_field_that_was_left_out(api, ana):
    api.session(api.post("/auth/register", {"username": "x", "password": PASSWORD, "email": None, "name": None}), 201)
    seats = [ME | {"name": None, "level": None}, OPEN]
    body = {"seats": seats, "rules": {"tiles": None, "wins_needed": 2}, "visibility": None}
    match = ok(ana.post("/matches", body, key="k"), 201)["match"]
    assert (match["rules"]["tiles"], match["visibility"]) == (9, "unlisted")
    without = {"seats": [ME, OPEN], "rules": {"wins_needed": 2}}
    assert ok(ana.post("/matches", without, key="k"), 201)["match"] == match
    assert ana.create(ME, OPEN, visibility="public", clock_seconds=None)["clock_seconds"] is None
    solo = ok(ana.post("/matches", {"seats": None, "rules": None}), 201)["match"]
    assert len(ana.do(solo, "roll", dice=None, nonce=None, version=None)["turn"]["dice"]) == 2
    assert invalid(ana.command(solo, "shut", tiles=None, other=None)) == {"tiles", "other"}


def test_an_id_is_read_in_capitals(ana, bia):
    match = play_out(ana.against(bia), ana, bia)
    loud = {"id": match["id"].upper()}
    assert ana.fetch(loud) == match and ok(ana.get(f"/players/{bia.id.upper()}"))["id"] == bia.id
    report = ok(ana.post("/reports", {"player": bia.id.upper(), "reason": "other", "match": loud["id"]}), 201)
    assert (report["player"], report["match"]) == (bia.id, match["id"])
    assert invalid(ana.post("/reports", {"player": ana.id.upper(), "reason": "other"})) == {"player"}
    assert invalid(ana.request("PUT", f"/me/blocks/{ana.id.upper()}")) == {"player"}
    assert ana.http.get(f"/matches/{loud['id']}?at=3").headers["Location"] == f"/matches/{match['id']}?at=3"
    solo = ana.create()
    rolled = ok(ana.command({"id": solo["id"].upper()}, "roll", key="k"))
    assert ok(ana.command(solo, "roll", key="k"))["events"] == rolled["events"]


def test_a_socket_takes_an_id_in_capitals_and_nulls(server):
    ana = server.api.guest()
    with ana.watch({"id": ana.create()["id"].upper()}) as socket:
        socket.send(type="roll", id=None, idempotency_key=None, nonce=None)
        assert socket.next("ack")["version"] == socket.match["version"] > 2


def test_a_long_answer_to_a_get_is_gzipped_if_that_is_accepted(ana):
    def encoding(path, accepted="br, gzip;q=0.5"):
        return ana.get(path, {"Accept-Encoding": accepted}).headers.get("Content-Encoding")

    created = ana.post("/matches", {"seats": [ME, *[LOCAL] * 20]})
    path = f"/matches/{ok(created, 201)['match']['id']}"
    assert encoding(path) == encoding("/me/export") == "gzip" and "Accept-Encoding" in ana.get(path).headers["Vary"]
    assert len(ana.get("/me").content) > 200 and "Content-Encoding" not in created.headers
    assert encoding("/me") is encoding(path, "identity") is encoding(path, "gzip;q=0") is None
    assert ana.get(path, {"If-None-Match": ana.get(path).headers["ETag"]}).status_code == 304


def test_a_problem_names_its_charset_wherever_it_is_made(server):
    api = server.api
    answers = [api.get("/me"), api.get("/nowhere"), api.post("/auth/guest", {"name": "x" * 100_000})]
    assert [answer.status_code for answer in answers] == [401, 404, 413]
    assert {answer.headers["content-type"] for answer in answers} == {"application/problem+json; charset=utf-8"}

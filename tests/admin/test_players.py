import json
from datetime import timedelta

import pytest
from django.contrib.admin.models import LogEntry

from accounts.models import Player, RefusedWord
from tests.support.client import invalid, ok, refused
from tests.support.database import dump
from tests.support.staff import log_lines

PLAYERS = "accounts/player"


def test_players_are_found_by_name_username_email_or_id(api, moderator):
    jose = api.register("zeca", name="José Silva", email="js@example.org")
    for term in ("JOSÉ S", "ZEC", "js@example", f" {jose.id.upper()} "):
        assert moderator.found(PLAYERS, q=term) == {jose.id}
    assert moderator.found(PLAYERS, q="%") == set()


def test_players_are_found_by_friend_code_or_another_spelling(api, moderator):
    joana = api.register("d’Arco")
    code = joana.get("/me").json()["code"].lower()
    for term in (f"{code[:4]}-{code[4:]}", "d'Arco"):
        assert moderator.found(PLAYERS, q=term) == {joana.id}


def test_a_players_screen_shows_statistics_devices_and_matches(api, moderator, bia):
    ana = api.register(device_name="Pocket phone")
    match = bia.do(ana.against(bia), "resign")
    page = moderator.page(f"{PLAYERS}/{ana.id}/change/")
    assert "<b>1</b>wins" in page and "Pocket phone" in page and f"/{match['id']}/change/" in page


def test_an_action_waits_for_a_confirmation_with_a_reason_and_is_logged(ana, moderator):
    assert "Ana" in moderator.ask(PLAYERS, "ban", ana.id).text
    assert "required" in moderator.ask(PLAYERS, "ban", ana.id, confirmed="1").text
    ana.create()
    moderator.act(PLAYERS, "ban", ana.id, explanation="Rude", reason="Bia told us", days=2)
    assert refused(ana.post("/matches"), 403, "banned")["reason"] == "Rude"
    banned = Player.objects.get(id=ana.id)
    assert round((banned.banned_until - banned.banned_at) / timedelta(days=1)) == 2
    assert moderator.found(PLAYERS, banned="now") == {ana.id}
    assert [*LogEntry.objects.values_list("user", "object_id")] == [(moderator.player.id, ana.id)]
    until = f"banned until: — → {banned.banned_until:%Y-%m-%d %H:%M} UTC"
    assert log_lines() == [f"Ban | {until} | told to the player: — → “Rude” | Bia told us"]
    moderator.act(PLAYERS, "unban", ana.id)
    assert ana.create()["status"] == "playing"


def test_a_banned_player_never_reads_the_staffs_reason(ana, moderator):
    asked = moderator.ask(PLAYERS, "ban", ana.id)
    assert "The player reads this." in asked.text and "Only staff read this." in asked.text
    moderator.send(asked, reason="Bia told us")
    assert refused(ana.post("/matches"), 403, "banned")["reason"] == "You broke the rules of the game."
    assert "Bia told us" not in str(ok(ana.get("/me/export")))


def test_a_ban_and_a_sign_out_take_players_out_of_their_matches(api, ana, bia, moderator):
    caio = api.register()
    playing, quick = ana.against(bia), caio.quick()
    moderator.act(PLAYERS, "ban", ana.id)
    moderator.act(PLAYERS, "sign_out", caio.id)
    assert (bia.fetch(playing)["result"]["winners"], bia.fetch(quick)["status"]) == ([1], "cancelled")


def test_renaming_and_signing_out(api, moderator):
    rude = api.register("rude")
    moderator.act(PLAYERS, "rename", rude.id, name="Polite")
    assert ok(rude.get("/me"))["name"] == "Polite"
    moderator.act(PLAYERS, "rename", rude.id, username_too="on")
    assert "rude" not in rude.get("/me").text and ok(rude.get("/me"))["name"].startswith("Player ")
    moderator.act(PLAYERS, "sign_out", rude.id)
    refused(rude.get("/me"), 401, "unauthenticated")


def test_exporting_and_erasing_leave_the_name_in_no_log(api, root):
    ana = api.register("anastacia")
    match, report = ana.create(), ok(ana.post("/reports", {"player": api.guest().id, "reason": "name"}), 201)
    root.act("games/match", "cancel", match["id"], reason="anastacia cheated")
    root.act(PLAYERS, "ban", ana.id, reason="anastacia was rude")
    root.act("accounts/report", "close", report["id"], reason="anastacia was wrong")
    root.post("/admin/login/", {"username": "Anastacia", "password": "a guess"})
    download = root.ask(PLAYERS, "export", ana.id, confirmed="1", reason="Asked")
    assert json.loads(download.getvalue()) == ok(ana.get("/me/export"))
    root.act(PLAYERS, "erase", ana.id, reason="Asked by mail")
    assert "anastacia" not in str(dump()).lower()
    assert log_lines() == [
        "Cancel the match",
        "Ban",
        "Close the report | state: Open → Closed | […] was wrong",
        "Export",
        "Erase | account: player → erased | Asked by mail",
    ]
    assert "Asked by mail" in root.page("admin/logentry/", q=ana.id)


@pytest.mark.parametrize("action", ["export", "erase", "appoint", "dismiss", "delete_selected"])
def test_a_moderator_can_do_the_daily_work_and_nothing_more(api, moderator, action):
    ana = api.register()
    before = dump()
    assert moderator.ask(PLAYERS, action, ana.id, confirmed="1", reason="x").status_code == 302
    assert dump() == before
    for path in ("admin/logentry/", f"{PLAYERS}/{ana.id}/delete/", f"{PLAYERS}/add/"):
        assert moderator.get(f"/admin/{path}").status_code == 403


def test_only_a_superuser_acts_on_staff_and_nobody_on_themselves(api, root, moderator):
    assert "Only a superuser" in moderator.act(PLAYERS, "ban", root.player.id)
    assert "your own account" in root.act(PLAYERS, "dismiss", root.player.id)
    root.act(PLAYERS, "ban", moderator.player.id)
    assert moderator.get("/admin/").status_code == 302
    newcomer = api.register()
    root.act(PLAYERS, "appoint", newcomer.id)
    assert Player.objects.get(id=newcomer.id).has_perm("games.moderate_match")
    root.act(PLAYERS, "dismiss", newcomer.id)
    assert not Player.objects.get(id=newcomer.id).has_perm("games.moderate_match")


def test_the_report_queue_empties(ana, bia, moderator):
    report = ok(ana.post("/reports", {"player": bia.id, "reason": "name", "text": "Look"}), 201)["id"]
    assert moderator.found("accounts/report") == {report} and "<b>1</b>open reports" in moderator.page("")
    screen = moderator.page(f"accounts/report/{report}/change/")
    assert "Look" in screen and ">None<" not in screen
    moderator.act("accounts/report", "close", report)
    assert moderator.found("accounts/report") == set()
    assert (
        moderator.found("accounts/report", q=report) == moderator.found("accounts/report", state="closed") == {report}
    )


def test_refusing_a_word_and_allowing_it_again(ana, moderator):
    moderator.post("/admin/accounts/refusedword/add/", {"word": "toad", "reason": "An insult here"})
    assert invalid(ana.patch("/me", {"name": "Toad"})) == {"name"}
    moderator.act("accounts/refusedword", "allow", RefusedWord.objects.get().id)
    assert ok(ana.patch("/me", {"name": "Toad"}))["name"] == "Toad"
    assert [entry.change_message for entry in LogEntry.objects.order_by("id")] == [
        "Refuse the word: An insult here",
        "Allow again: Because",
    ]


@pytest.mark.parametrize(
    "query",
    [
        "password__startswith=argon2",
        "id__regex=(",
        "created_at__year=99999",
        "created_at__gte=0001-01-01T00:00%2B23:00",
    ],
)
def test_a_list_filters_only_by_what_it_offers(moderator, query):
    assert moderator.get(f"/admin/{PLAYERS}/?{query}").status_code == 400


def test_an_action_on_what_is_no_id_is_refused(moderator):
    assert (
        moderator.ask(PLAYERS, "ban", "x").status_code
        == moderator.ask("accounts/refusedword", "allow", "x").status_code
        == 400
    )


def test_signing_a_staff_member_out_everywhere_ends_their_admin_session(root, moderator):
    root.act(PLAYERS, "sign_out", moderator.player.id)
    assert (moderator.get("/admin/").status_code, root.get("/admin/").status_code) == (302, 200)

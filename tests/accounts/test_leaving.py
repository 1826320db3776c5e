"""Export, deletion, and what one player may learn of another."""

import orjson
from django.core.management import call_command

from accounts.models import Player
from accounts.services.auth import passwords
from games.api.records import verify_record
from games.services.account import deletion
from games.services.commands import Sender
from games.services.lobby import seating
from tests.support.challenges import challenge
from tests.support.client import LOCAL, ME, OPEN, PASSWORD, invalid, ok, play_out, refused
from tests.support.database import dump
from tests.support.jobs import finish, run_every_job
from tests.support.schemas import assert_fits
from tests.support.server import submit


def test_an_export_holds_the_account_and_every_record(api, member, bia):
    matches = [play_out(member.against(bia), member, bia), member.create(ME, LOCAL, visibility="private")]
    ok(member.request("PUT", f"/me/blocks/{bia.id}"), 204)
    ok(member.post("/reports", {"player": bia.id, "reason": "name"}), 201)
    ok(bia.post("/reports", {"player": member.id, "reason": "other", "text": "Said by Bia"}), 201)
    export = ok(member.get("/me/export"))
    assert_fits(ok(api.get("/openapi.json")), "Export", export)
    assert (export["player"], export["blocks"], len(export["reports"])) == (ok(member.get("/me")), [bia.id], 1)
    assert [record["match"] for record in export["matches"]] == matches
    assert verify_record(orjson.dumps(export["matches"][0])).status == "finished"
    assert export["matches"][1]["match"]["fairness"]["secret"] is None and "Said by Bia" not in str(export)


def test_deleting_ends_the_players_matches_and_leaves_nothing_personal(api, member, bia, mailbox):
    ok(member.patch("/me", {"name": "Anastácia"}))
    device = ok(member.get("/me/devices"))["results"][0]["id"]
    ok(member.patch(f"/me/devices/{device}", {"name": "Pocket phone", "push_token": "push-123"}))
    ok(member.post("/reports", {"player": bia.id, "reason": "other", "text": "From Anastácia"}), 201)
    ok(bia.post("/reports", {"player": member.id, "reason": "name", "text": "Anastácia is rude"}), 201)
    ok(api.post("/auth/password-reset", {"email": "ana@example.org"}), 202)
    over, live = play_out(member.against(bia), member, bia), bia.against(member)
    hosted, joined = member.create(LOCAL, OPEN), member.do(bia.create(ME, OPEN, OPEN, visibility="public"), "join")
    quick, before = member.quick(), dump("games_event")
    stored = [*Player.objects.values_list("password", "devices__token_hash").get(id=member.id)]

    assert invalid(member.post("/me/delete")) == invalid(member.post("/me/delete", {"password": "no"})) == {"password"}
    ok(member.post("/me/delete", {"password": PASSWORD}), 204)

    for personal in ("Anastácia", "'ana'", "ana@example.org", "Pocket phone", "push-123", "Caio", *stored):
        assert personal not in str(dump())
    assert set(before["games_event"]) < set(dump("games_event")["games_event"])
    assert bia.fetch(over)["seats"][0].items() >= {"player": member.id, "name": "Deleted player"}.items()
    assert bia.fetch(live)["result"] == {"winners": [0], "reason": "last_standing"}
    assert [api.fetch(match)["status"] for match in (hosted, quick, joined)] == ["cancelled", "cancelled", "waiting"]
    refused(member.get("/me"), 401, "unauthenticated")
    refused(api.get(f"/players/{member.id}"), 404, "not_found")
    assert api.register("ana", email="ana@example.org").id != member.id
    assert bia.do(over, "rematch").items() >= {"host": bia.id, "status": "waiting"}.items()
    call_command("verify")


def test_a_reset_that_lands_during_a_deletion_saves_the_account_and_its_matches(member, monkeypatch):
    def reset_then_delete(player, checked):
        (owner := Player.objects.get(id=player)).set_password("the owner's new phrase")
        passwords.store(owner)
        delete(player, checked)

    match, delete = member.create(), deletion.delete
    monkeypatch.setattr(deletion, "delete", reset_then_delete)
    assert invalid(member.post("/me/delete", {"password": PASSWORD})) == {"password"}
    assert member.anonymous.log_in("ana", "the owner's new phrase").fetch(match) == match


def test_a_match_that_raced_a_deletion_is_ended_later(ana):
    ok(ana.post("/me/delete"), 204)
    match = seating.create(Sender(ana.id), [ME, LOCAL]).body["match"]
    run_every_job()
    assert [seat["resigned"] for seat in ana.anonymous.fetch(match)["seats"]] == [True, True]
    assert "Caio" not in str(dump())


def test_guests_who_never_played_go_after_thirty_days(api, ana, bia, clock):
    member = api.register()
    bia.create()
    Player.objects.update(created_at=clock.now())
    for seconds, left in ((30 * 24 * 3600 - 1, {ana.id, bia.id, member.id}), (1, {bia.id, member.id})):
        clock.run(seconds)
        finish(deletion.remove_idle_guests)
        assert {str(player.id) for player in Player._base_manager.all()} == left


def test_a_guest_with_no_match_stays_for_as_long_as_they_use_the_app(api, ana, bia, clock):
    ana.do(ana.do(bia.create(ME, OPEN, OPEN, visibility="public"), "join"), "leave")
    for days, is_left in ((29, True), (29, True), (31, False)):
        clock.run_without_ticking(days * 24 * 3600)
        finish(deletion.remove_idle_guests)
        assert (ana.get("/me").status_code == 200) is is_left


def test_a_guest_who_expires_declines_the_seat_that_is_held_for_them(ana, bia, clock):
    clock.run(29 * 24 * 3600)
    match = challenge(ana, bia)
    clock.run(2 * 24 * 3600)
    finish(deletion.remove_idle_guests)
    run_every_job()
    assert ana.fetch(match)["status"] == "cancelled"


def test_no_route_shows_anothers_email_devices_or_private_matches(api, member, bia):
    private, public = play_out(member.create(visibility="private"), member), member.against(bia, visibility="public")
    device = ok(member.get("/me/devices"))["results"][0]["id"]
    ok(bia.request("PUT", f"/me/blocks/{member.id}"), 204)
    shown = ""
    for path, methods in ok(api.get("/openapi.json"))["paths"].items():
        for subject in (member.id, device, private["id"], public["id"]) if "get" in methods else ():
            shown += bia.get(path.format(id=subject, code=subject, board="boxes_shut", key="skin")).text
    assert member.id in shown and public["id"] in shown
    assert not any(secret in shown for secret in ("ana@example.org", device, private["id"]))


def test_someone_with_no_password_and_no_app_can_delete_by_their_confirmed_address(api, issuer, mailbox):
    ana = api.session(api.post("/auth/oidc", {"provider": "test", "id_token": issuer.token()}))
    ok(ana.patch("/me", {"email": "ana@example.org"}))
    ok(api.post("/auth/email/confirm", {"token": mailbox.token("ana@example.org")}), 204)
    assert 'href="/account/forgot"' in api.http.get("/account/delete").text
    assert "on its way" in submit(api.http, "/account/forgot", email="Ana@example.org").text
    submit(api.http, "/account/reset?token=" + mailbox.token("ana@example.org"), password=PASSWORD)
    deleting = {"login": "ana@example.org", "password": PASSWORD, "sure": "on", "delete": ""}
    assert "is deleted" in submit(api.http, "/account/delete", **deleting).text

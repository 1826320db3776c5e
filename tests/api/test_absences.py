"""No lobby outlives the people in it."""

from contextlib import nullcontext
from unittest.mock import Mock

import pytest
from django.db import OperationalError, connection

from accounts.models import Player
from accounts.services.auth import devices
from accounts.services.social import sanctions
from common import times
from common.runtime.jobs.kinds import Kind
from common.runtime.jobs.models import Job
from games.services.account import merge
from games.services.commands import Sender
from games.services.lobby import quick_matches, seating
from games.store import log
from tests.support.challenges import block, challenge, challenges, finished, open_list, seats_for, told, try_challenge
from tests.support.client import ME, OPEN, ok, refused, types
from tests.support.database import dump
from tests.support.jobs import cut_off, finish, run_due_jobs, run_every_job
from tests.support.memory import forget_matches
from tests.support.migrating import fill_in_format_1


def ban(player):
    sanctions.ban(Player.objects.get(id=player.id), "Spam", None)


def ban_and_crash(player):
    with cut_off():
        ban(player)
    run_every_job()


def ban_in_format_1(player):
    Player.objects.filter(id=player.id).update(banned_at=times.now())
    fill_in_format_1()
    run_due_jobs()


def delete_and_crash(player):
    with cut_off():
        delete(player)
    run_every_job()


def log_out_and_crash(player):
    with cut_off():
        log_out(player)
    run_every_job()


def delete(player):
    ok(player.post("/me/delete"), 204)


def log_out(player):
    ok(player.post("/auth/logout"), 204)


def statuses(viewer, *matches):
    return [viewer.fetch(match)["status"] for match in matches]


@pytest.mark.parametrize("go", [None, ban, ban_and_crash, delete, log_out, log_out_and_crash])
def test_a_rematch_goes_with_the_guest_who_offered_it(api, ana, bia, go):
    played = finished(ana, bia, visibility="public")
    offer = bia.do(played, "rematch")
    assert open_list(api) == []
    go(bia) if go else bia.do(offer, "leave")
    assert statuses(ana, offer) == ["cancelled"]
    refused(api.guest().command(offer, "join"), 409, "match_over")
    assert ana.do(played, "rematch")["id"] != offer["id"]


def test_a_host_who_does_not_play_keeps_their_lobby_when_it_empties(api, ana, bia):
    match = ana.create(*seats_for(bia), OPEN)
    bia.do(match, "join")
    assert bia.do(match, "leave")["status"] == "waiting"


@pytest.mark.parametrize("go", [ban, ban_and_crash, ban_in_format_1, delete, delete_and_crash])
def test_whoever_is_banned_or_deleted_is_out_of_every_match(api, ana, bia, go):
    lobby, playing, quick = bia.create(ME, OPEN, visibility="public"), bia.against(ana), bia.quick()
    held, taken = challenge(ana, bia), challenge(api.guest(), bia, ana, api.guest())
    bia.do(taken, "join")
    go(bia)
    assert statuses(ana, lobby, playing, quick, held) == ["cancelled", "finished", "cancelled", "cancelled"]
    assert types(ana.log(taken))[-2:] == ["seat_left", "seat_declined"]
    rematch = ana.do(playing, "rematch")
    assert rematch["host"] == ana.id and not any(seat["held_for"] for seat in rematch["seats"])


def test_a_host_who_was_banned_cannot_watch_a_private_rematch_made_without_them(api, ana, bia):
    caio, match = api.guest(), ana.create(OPEN, OPEN, visibility="private")
    code = ana.code(match)
    for player in (bia, caio):
        ok(player.post(f"/invites/{code}/join"))
    caio.do(match, "resign")
    ban(ana)
    bia.do(match, "rematch")
    sanctions.unban(Player.objects.get(id=ana.id))
    refused(ana.command(match, "rematch"), 403, "not_invited")


def revoke_the_device(player):
    (device,) = ok(player.get("/me/devices"))["results"]
    ok(player.request("DELETE", f"/me/devices/{device['id']}"), 204)


def revoke_all(player):
    devices.revoke(Player.objects.get(id=player.id).devices.all())


@pytest.mark.parametrize("sign_out", [log_out, revoke_the_device, revoke_all])
def test_signing_out_gives_up_a_quick_seat_but_not_tomorrows_challenge(api, bia, sign_out):
    ana = api.register()
    later, quick = challenge(ana, bia), ana.quick()
    sign_out(ana)
    assert statuses(bia, quick, later) == ["cancelled", "waiting"]
    assert bia.quick()["status"] == "waiting"


def test_another_device_keeps_the_seat(api, bia):
    quick = api.register("ana").quick()
    log_out(api.log_in("ana"))
    assert bia.quick()["id"] == quick["id"]


def test_a_quick_match_withdraws_the_offers_with_a_short_clock(api, ana, bia):
    def offer(host, guest, caller, clock):
        return caller.do(finished(host, guest, clock_seconds=clock), "rematch")

    gone = [offer(ana, bia, ana, 30), offer(bia, ana, ana, 299), challenge(ana, bia, clock_seconds=30)]
    kept = [offer(ana, bia, ana, 300), offer(ana, bia, ana, None), offer(ana, bia, bia, 30)]
    kept += [challenge(bia, ana, clock_seconds=30), ana.create(ME, OPEN, clock_seconds=30)]
    ana.quick()
    assert statuses(ana, *gone, *kept) == ["cancelled"] * 3 + ["waiting"] * 5


def test_a_banned_player_is_not_told_of_a_rematch_that_holds_no_seat_for_them(api, ana, bia):
    played = finished(ana, bia, caio := api.guest())
    ban(bia)
    offer = ana.do(played, "rematch")
    assert (told(bia, "challenge"), told(caio, "challenge")) == ([], [(ana.id, offer["id"])])


def test_a_short_clock_that_starts_ends_a_search_for_a_quick_match(api, ana, bia):
    slow, hurried = (ana.do(finished(ana, bia, clock_seconds=clock), "rematch") for clock in (300, 299))
    search = bia.quick()
    bia.do(slow, "join")
    assert statuses(bia, search) == ["waiting"]
    bia.do(hurried, "join")
    assert statuses(bia, search, hurried) == ["cancelled", "playing"]


def test_a_challenge_that_is_withdrawn_and_made_again_is_in_the_inbox_once(ana, bia):
    for _ in range(3):
        last = ana.do(challenge(ana, bia), "leave")
    assert told(bia, "challenge") == [(ana.id, last["id"])]


def test_a_match_that_raced_a_ban_is_left_unless_the_ban_is_lifted_first(ana, bia):
    ban(ana), ban(bia)
    late = [seating.create(Sender(player.id)).body["match"] for player in (ana, bia)]
    sanctions.unban(Player.objects.get(id=bia.id))
    run_every_job()
    assert statuses(bia, *late) == ["finished", "playing"]


def test_signing_out_after_a_restart_with_long_matches_ends_the_lobby(api, ana, monkeypatch):
    playing, lobby = ana.move(ana.create()), ana.create(ME, OPEN)
    monkeypatch.setattr(log, "LONG", 2)
    forget_matches()
    log_out(ana)
    assert statuses(api, playing, lobby) == ["playing", "cancelled"]


def test_a_job_that_needs_another_lane_is_left_to_a_worker(api, ana, monkeypatch):
    lobby = ana.create(ME, OPEN)
    monkeypatch.setattr(log, "LONG", 0)
    forget_matches()
    log_out(ana)
    assert statuses(api, lobby) == ["waiting"]
    run_due_jobs()
    assert statuses(api, lobby) == ["cancelled"]


@pytest.mark.parametrize("joiner_blocks", [True, False])
def test_a_seat_is_not_kept_beside_a_player_on_the_other_side_of_a_block(api, ana, bia, joiner_blocks):
    caio, dora = api.guest(), api.guest()
    block(*(bia, caio)[:: 1 if joiner_blocks else -1])
    run_every_job()
    Job.objects.all().delete()
    match = challenge(ana, bia, caio, dora)
    assert types(ok(bia.command(match, "join"))["events"]) == ["seat_taken"]
    run_every_job()
    assert (challenges(caio), challenges(dora)) == ([], [match["id"]])


def test_a_merged_guests_block_frees_the_accounts_seat(api, ana, bia):
    match, guest = challenge(ana, bia), api.guest()
    block(ana, guest)
    ok(bia.post("/me/merge", {"token": guest.token}))
    assert statuses(ana, match) == ["cancelled"]


def test_a_quick_match_with_a_key_from_another_call_changes_nothing(ana, bia):
    ana.quick()
    ok(try_challenge(ana, bia, key="used", clock_seconds=30), 201)
    before = dump()
    refused(ana.post("/quick-match", key="used"), 422, "idempotency_key_reused")
    assert dump() == before


def test_a_late_repeat_of_a_quick_match_withdraws_nothing(ana, bia):
    ana.do(ok(ana.post("/quick-match", key="first"))["match"], "leave")
    match = challenge(ana, bia, clock_seconds=30)
    ok(ana.post("/quick-match", key="first"))
    assert statuses(ana, match) == ["waiting"]


def test_a_repeat_of_a_quick_match_that_still_waits_withdraws_nothing_and_a_new_ask_does(ana, bia):
    ok(ana.post("/quick-match", key="first"))
    match = challenge(ana, bia, clock_seconds=30)
    ok(ana.post("/quick-match", key="first"))
    assert statuses(ana, match) == ["waiting"]
    ana.quick()
    assert statuses(ana, match) == ["cancelled"]


@pytest.mark.parametrize("step", ["withdraw_hurried_offers", "_take_seat"])
def test_a_quick_match_takes_its_seat_and_withdraws_its_challenges_or_does_neither(ana, bia, api, monkeypatch, step):
    api.guest().quick()
    challenge(ana, bia, clock_seconds=30)
    monkeypatch.setattr(quick_matches, step, Mock(side_effect=OperationalError))
    before = dump()
    refused(ana.post("/quick-match"), 503, "unavailable")
    assert dump() == before


def test_nobody_is_seated_beside_a_player_whose_deletion_was_cut_off(ana, bia):
    ana.quick()
    with cut_off():
        ok(ana.post("/me/delete"), 204)
    assert bia.quick()["status"] == "waiting"


def test_a_merge_that_comes_after_a_ban_seats_no_banned_player(ana, bia, api):
    match, owner = ana.against(bia), api.register()
    with cut_off():
        ok(owner.post("/me/merge", {"token": ana.token}))
    ban(owner)
    finish(merge.move_matches, ana.id)
    assert statuses(bia, match) == ["finished"]


def test_a_merge_that_comes_after_the_last_sign_out_leaves_no_lobby(ana, bia, api):
    match, owner = ana.create(ME, OPEN), api.guest()
    with cut_off():
        ok(owner.post("/me/merge", {"token": ana.token}))
    ok(owner.post("/auth/logout"), 204)
    finish(merge.move_matches, ana.id)
    assert statuses(bia, match) == ["cancelled"]


@pytest.mark.parametrize("manner", [nullcontext, cut_off])
def test_a_merge_counts_alike_whether_its_request_or_its_job_does_the_work(ana, bia, api, manner):
    bia.do(bia.do(finished(bia, ana), "rematch"), "leave")
    challenge(bia, ana)
    with manner():
        assert ok(api.guest().post("/me/merge", {"token": ana.token})) == {"matches": 3}


@pytest.mark.parametrize("path", ["/auth/logout", "/me/delete"])
def test_a_database_that_fails_just_after_the_commit_changes_no_answer(ana, bia, monkeypatch, path):
    def run_with_no_database(*args):
        with connection.execute_wrapper(Mock(side_effect=OperationalError)):
            run_briefly(*args)

    match, run_briefly = ana.create(ME, OPEN), Kind.run_briefly
    monkeypatch.setattr(Kind, "run_briefly", run_with_no_database)
    ok(ana.post(path), 204)
    run_every_job()
    assert statuses(bia, match) == ["cancelled"]


def test_signing_out_withdraws_only_the_offers_with_a_short_clock(api, bia):
    ana, caio = api.register(), api.guest()
    short, long = challenge(ana, bia, clock_seconds=30), challenge(ana, caio, clock_seconds=300)
    ok(ana.post("/auth/logout"), 204)
    assert [bia.fetch(match)["status"] for match in (short, long)] == ["cancelled", "waiting"]

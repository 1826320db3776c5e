"""No lobby outlives the people in it."""

import pytest

from accounts.models import Player
from accounts.services.auth import devices
from accounts.services.social import conduct
from common import times
from games.services.account import absences
from tests.support.challenges import challenge, finished, open_list, seats_for, told
from tests.support.client import ME, OPEN, ok, refused, types


def ban(player):
    conduct.ban(Player.objects.get(id=player.id), "Spam", None)


def ban_without_a_signal(player):
    """As the first release does, or a server that dies half way."""
    Player.objects.filter(id=player.id).update(banned_at=times.now())
    absences.finish_bans()
    absences.free_held_seats()


def delete(player):
    ok(player.post("/me/delete"), 204)


def log_out(player):
    ok(player.post("/auth/logout"), 204)


def statuses(viewer, *matches):
    return [viewer.fetch(match)["status"] for match in matches]


@pytest.mark.parametrize("go", [None, ban, ban_without_a_signal, delete, log_out])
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


@pytest.mark.parametrize("go", [ban, ban_without_a_signal, delete])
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
    conduct.unban(Player.objects.get(id=ana.id))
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

"""The steps that make a restored database safe, run in this process."""

import pytest
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command

from accounts.models import MailToken, OutgoingEmail, Player
from accounts.notices.models import PushDelivery
from accounts.services.auth import links
from accounts.services.auth.tokens import hash_token
from common import times
from games import models
from games.api.records import verify_record
from games.services.play import reseeding
from games.store import cache
from tests.support.client import ME, OPEN, PASSWORD, invalid, ok, play_out, refused, types
from tests.support.clock import FOR_EVER

DAY = 24 * 3600


def record(player, match):
    answer = player.get(f"/matches/{match['id']}/record")
    assert verify_record(answer.content)
    return answer.json()


def board_of(player, **contest):
    contest = ok(player.post("/contests", {"name": "Friday"} | contest), 201)
    return contest, ok(player.post(f"/contests/{contest['id']}/play"))["match"]


def test_only_unfinished_matches_that_are_no_boards_get_new_dice(ana, bia, capsys):
    playing, waiting = ana.move(ana.against(bia)), ana.create(ME, OPEN)
    ended, (_, board) = play_out(ana.create(), ana), board_of(ana)
    call_command("after_restore")
    assert "Gave 2 unfinished matches new dice" in capsys.readouterr().out
    assert [record(ana, match)["format"] for match in (playing, waiting, ended, board)] == [3, 3, 1, 2]
    assert [ana.fetch(match) for match in (ended, board)] == [ended, board]
    for match in (playing, waiting):
        now, reseed = ana.fetch(match), ana.log(match)[-1]
        assert now["fairness"] == {"commitment": reseed["data"]["commitment"], "secret": None} != match["fairness"]
        assert (now["seats"], now["turn"], now["status"]) == (match["seats"], match["turn"], match["status"])
    call_command("verify")


def test_a_match_that_is_reseeded_twice_plays_out_and_is_shown_everywhere(ana, bia, root):
    match = ana.against(bia, rules={"wins_needed": 2})
    for _ in range(2):
        match = next(
            player for player in (ana, bia) if player.id == match["seats"][match["turn"]["seat"]]["player"]
        ).move(match)
        call_command("after_restore")
    play_out(ana.fetch(match), ana, bia)
    assert types(record(ana, match)["events"]).count("dice_reseeded") == 2
    assert ok(ana.get(f"/matches/{match['id']}/analysis"))["turns"]
    assert root.get(f"/admin/games/match/{match['id']}/change/").text.count("was restored from a backup") == 2
    assert record(ana, ana.do(match, "rematch"))["format"] == 1
    models.Match.objects.filter(id=match["id"]).delete()
    call_command("rebuild")
    call_command("verify")


def test_hops_rolls_with_the_new_secret_on_a_server_that_remembers_the_old_one(ana):
    match = ana.create(ME, {"kind": "bot"}, rules={"wins_needed": 2})
    remembered = cache.get(match["id"])
    call_command("after_restore")
    cache.put(remembered)
    assert record(ana, play_out(ana.fetch(match), ana))["match"]["status"] == "finished"


def test_a_long_clock_that_ran_out_since_the_backup_runs_in_full_again(ana, bia, clock):
    match = ana.against(bia, clock_seconds=DAY)
    clock.run_without_ticking(3 * DAY)
    call_command("after_restore")
    assert clock.skip(10).run(DAY - 60).fetch(match)["turn"]["seat"] == 0
    assert clock.run(60).fetch(match)["turn"]["seat"] == 1


def test_a_contest_that_ended_since_the_backup_takes_no_move_before_any_job_has_run(ana, bia, clock):
    contest, board = board_of(ana)
    clock.run_without_ticking(30 * DAY)
    call_command("after_restore")
    refused(ana.command(board, "roll"), 409, "match_over")
    refused(bia.post(f"/contests/{contest['id']}/play"), 409, "contest_closed")


def test_links_are_dropped_with_the_mail_that_would_make_more_and_with_old_pushes(api):
    player = Player.objects.get(id=api.register("ana", email="ana@example.org").id)
    Player.objects.filter(id=player.id).update(email_confirmed=True)
    player.refresh_from_db()
    now, link = times.now(), {"email_key": player.email_key, "expires_at": times.now() + FOR_EVER}
    for purpose in ("reset", "confirm"):
        MailToken.objects.create(player=player, token_hash=hash_token(purpose), purpose=purpose, **link)
    for purpose in ("reset", "confirm", "changed"):
        OutgoingEmail.objects.create(purpose=purpose, email_key=player.email_key, created_at=now, due_at=now)
    PushDelivery.objects.create(recipient_id=player.id, device_id=player.id, created_at=now, due_at=now)
    assert links.owner_of("reset", "reset") == player
    call_command("after_restore")
    assert invalid(api.post("/auth/password-reset/confirm", {"token": "reset", "password": PASSWORD * 2})) == {"token"}
    assert not MailToken.objects.exists() and not PushDelivery.objects.exists()
    assert [*OutgoingEmail.objects.values_list("purpose", flat=True)] == ["changed"]


def test_signing_out_spares_guests_and_happens_only_when_asked_for(api, ana, root, capsys):
    member = api.register("caio")
    call_command("after_restore")
    assert "bans, deletions and sign-outs" in (said := capsys.readouterr().out) and "--sign-out" in said
    assert ok(member.get("/me")) and Session.objects.exists()
    call_command("after_restore", "--sign-out")
    assert "Signed out the staff and 1 devices" in capsys.readouterr().out
    refused(member.get("/me"), 401, "unauthenticated")
    assert not Session.objects.exists() and ok(ana.get("/me")) and api.log_in("caio").id == member.id


def test_without_a_date_it_gives_the_last_activity_however_often_it_is_run(clock, ana, capsys):
    clock.run_without_ticking(3600)
    ana.create()
    for _ in range(2):
        clock.run_without_ticking(DAY)
        call_command("after_restore")
        assert "no date of its own. Its last activity was at 2030-01-31 13:01:40 UTC." in capsys.readouterr().out


def test_a_damaged_match_is_named_and_holds_up_no_other(ana):
    damaged, sound = ana.create(), ana.create()
    models.Match.objects.filter(id=damaged["id"]).update(version=9)
    with pytest.raises(CommandError, match=f"keep their old dice: {damaged['id']}. Run `shutthebox rebuild`"):
        call_command("after_restore")
    assert [record(ana, match)["format"] for match in (damaged, sound)] == [1, 3]
    call_command("rebuild")
    call_command("after_restore")
    assert record(ana, damaged)["format"] == 3
    call_command("verify")


def test_a_reseed_and_its_secret_are_stored_together(ana, monkeypatch):
    match = ana.create()
    with monkeypatch.context() as broken, pytest.raises(AttributeError):
        broken.setattr(reseeding, "models", None)
        reseeding.reseed(match["id"])
    assert ana.fetch(match) == match
    call_command("verify")

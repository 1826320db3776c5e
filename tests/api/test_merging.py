import json
from contextlib import contextmanager
from itertools import islice

import pytest

from accounts.models import Block, Player
from accounts.services.auth import devices
from common import limits, times
from common.runtime.jobs.models import Job
from games import models
from games.admin import story
from games.api.records import verify_record
from games.engine.audit import Discrepancy
from games.engine.events import TYPES
from games.services import commands, queries
from games.services.account import merge as merging
from games.services.commands import Sender
from games.services.lobby import seating
from games.services.play import moderation
from games.store import log, lookups
from tests.support.challenges import challenge
from tests.support.client import LOCAL, ME, OPEN, PASSWORD, invalid, ok, play_out, refused
from tests.support.contests import begin, host
from tests.support.database import dump
from tests.support.jobs import cut_off, finish, run_due_jobs, run_every_job
from tests.support.memory import forget_matches
from tests.support.rated import assert_rebuild_changes_nothing, profile

DAY = 24 * 3600


@pytest.fixture
def owner(api):
    return api.guest("Owner")


def merge(player, guest, **fields):
    return player.post("/me/merge", {"token": guest.token} | fields)


def mine(player, **query):
    return [match["id"] for page in player.pages("/me/matches", **query) for match in page]


def merges_in(player, match):
    return [event["data"] for event in player.log(match) if event["type"] == "player_merged"]


@contextmanager
def before_call(monkeypatch, module, name, number, action):
    """Do something just before a function is called for the nth time, counting from 0."""
    real, calls = getattr(module, name), []

    def counted(*args, **kwargs):
        calls.append(args)
        if len(calls) == number + 1:
            action()
        return real(*args, **kwargs)

    with monkeypatch.context() as patch:
        patch.setattr(module, name, counted)
        yield


def crash():
    raise RuntimeError("cut off")


def test_every_kind_of_match_moves_with_its_statistics(api, ana, bia, clock):
    owner = api.register(name="Owner")
    played = play_out(bia.against(ana, visibility="private"), ana, bia)
    withdrawn = bia.do(bia.do(played, "rematch"), "leave")
    offer = bia.do(played, "rematch")
    voided = ana.do(ana.create(), "resign")
    moderation.void(voided["id"])
    local, hosted = ana.move(ana.create(ME, LOCAL, visibility="private")), ana.create(OPEN, OPEN)
    matches = [
        played,
        withdrawn,
        offer,
        voided,
        local,
        hosted,
        play_out(ana.create(), ana),
        ana.do(ana.create(ME, OPEN), "leave"),
    ]
    ok((blocker := api.guest()).request("PUT", f"/me/blocks/{ana.id}"), 204)
    before = profile(ana)["stats"], mine(ana), mine(ana, order="ended")

    assert ok(merge(owner, ana)) == {"matches": 8}
    run_every_job()
    assert (profile(owner)["stats"], mine(owner), mine(owner, order="ended")) == before
    for match in matches:
        assert merges_in(owner, match) == [{"from": ana.id, "to": owner.id}] and ana.id not in str(owner.fetch(match))
        record = owner.get(f"/matches/{match['id']}/record")
        assert record.json()["format"] == 2 and verify_record(record.content)
    assert owner.fetch(offer)["seats"][0]["held_for"] == {"id": owner.id, "name": "Owner"}
    assert [seat["name"] for seat in owner.move(local)["seats"]] == ["Owner", "Caio"]
    assert owner.do(hosted, "leave")["status"] == "cancelled"
    assert ok(owner.get(f"/players/{bia.id}/head-to-head"))["matches"] == 1
    assert Block.objects.filter(blocker=blocker.id, blocked=owner.id).exists()
    refused(ana.get("/me"), 401, "unauthenticated")
    refused(api.get(f"/players/{ana.id}"), 404, "not_found")
    told = story.tell(owner.fetch(played), log.entries(played["id"]), {owner.id: "Owner"})[-1].text
    assert told == "Owner had been here as a guest, and merged that guest into their account."
    assert queries.last_seen_by(ana.id, local["id"])["version"] == local["version"] + 1
    assert_rebuild_changes_nothing()


def test_a_merge_moves_no_deadline_and_no_claim(ana, bia, owner, clock):
    timed, claimed, idle = ana.against(bia, clock_seconds=7 * DAY), ana.against(bia), ana.against(bia)
    due = dict(models.Match.objects.values_list("id", "due_at"))
    clock.run(2 * DAY)
    began = times.now()
    ok(merge(owner, ana))
    assert dict(models.Match.objects.values_list("id", "due_at")) == due
    assert owner.fetch(timed)["turn"] == timed["turn"]
    # A stream that lost the broadcasts finds them here.
    assert len(lookups.changed([owner.id], began)) == 3
    clock.run(DAY)
    assert bia.do(claimed, "claim")["status"] == "finished"
    assert clock.run(27 * DAY).fetch(idle)["status"] == "cancelled"
    assert_rebuild_changes_nothing()


def test_a_match_that_holds_both_is_left_as_an_erased_player_leaves_it(ana, owner):
    over = play_out(ana.against(owner), ana, owner)
    offer = ana.do(over, "rematch")
    playing = owner.do(ana.create(ME, LOCAL, OPEN, visibility="public"), "join")
    assert ok(merge(owner, ana)) == {"matches": 0}
    assert [merges_in(owner, match) for match in (over, offer, playing)] == [[]] * 3
    assert [owner.fetch(match)["status"] for match in (over, offer, playing)] == ["finished", "cancelled", "finished"]
    assert [seat["deleted"] for seat in owner.fetch(playing)["seats"]] == [True, True, False]
    assert ok(owner.get(f"/matches/{over['id']}/record"))["format"] == 1 and profile(owner)["stats"]["matches"] == 2
    assert_rebuild_changes_nothing()


def test_a_quick_match_goes_with_its_ticket(ana, owner, clock):
    match = ana.quick(3)
    ok(merge(owner, ana))
    assert owner.quick(3)["id"] == match["id"]
    assert clock.run(31).fetch(match)["status"] == "cancelled"


def test_a_player_who_waits_for_a_quick_match_keeps_only_their_own(ana, owner):
    given_up, own = ana.quick(3), owner.quick(2)
    assert ok(merge(owner, ana)) == {"matches": 0}
    assert owner.fetch(given_up)["status"] == "cancelled" and owner.quick(2)["id"] == own["id"]
    assert models.Ticket.objects.count() == 1


def test_any_other_token_is_invalid_and_changes_nothing(api, ana, bia, owner):
    member, signed_out, taken = api.register(), api.guest(), api.guest()
    for player in (member, signed_out, bia, owner, taken):
        player.create()
    Player.objects.get(id=signed_out.id).devices.all().delete()
    Player.objects.filter(id=bia.id).update(banned_at=times.now())
    ok(merge(ana, taken))
    before = dump()
    for token in (member.token, signed_out.token, bia.token, owner.token, taken.token, "stb_x", "é", "", None, 1):
        assert invalid(owner.post("/me/merge", {"token": token})) == {"token"}
    refused(merge(api, ana), 401, "unauthenticated")
    assert dump() == before


def test_a_guests_password_is_needed(ana, owner):
    ana.create()
    ok(ana.post("/me/password", {"password": PASSWORD}), 204)
    before = dump()
    assert invalid(merge(owner, ana)) == invalid(merge(owner, ana, password="another one")) == {"password"}
    assert dump() == before
    assert ok(merge(owner, ana, password=PASSWORD)) == ok(merge(owner, ana, password=PASSWORD)) == {"matches": 1}


def test_tries_are_limited(ana, owner, settings):
    settings.RATE_LIMITS = True
    for _ in range(limits.MERGES.most):
        invalid(merge(owner, owner))
    refused(merge(owner, ana), 429, "rate_limited")


@pytest.mark.parametrize(("change", "field"), [({"is_guest": False}, "token"), ({"password": "new"}, "password")])
def test_a_guest_who_registers_or_sets_a_password_just_in_time_keeps_everything(ana, owner, monkeypatch, change, field):
    match = ana.create()
    with before_call(
        monkeypatch, merging.passwords, "require_password", 0, lambda: Player.objects.filter(id=ana.id).update(**change)
    ):
        assert invalid(merge(owner, ana)) == {field}
    assert ana.fetch(match) == match and mine(owner) == []


@pytest.mark.parametrize("by", ["a repeat", "its job", "its row"])
@pytest.mark.parametrize(
    ("module", "name", "number"),
    [(merging, "_matches_left", 0), *((commands, "change", n) for n in range(4)), (models.Merge, "save", 2)],
)
def test_a_merge_that_is_cut_off_is_finished_later(ana, bia, owner, monkeypatch, module, name, number, by):
    played, local = play_out(ana.against(bia), ana, bia), ana.create(ME, LOCAL)
    offer = ana.do(ana.do(played, "rematch"), "leave")
    held = bia.do(bia.do(bia.against(ana), "resign"), "rematch")
    stats = profile(ana)["stats"]
    with before_call(monkeypatch, module, name, number, crash):
        assert ok(merge(owner, ana)) == {"matches": 5}
    assert not models.Merge.objects.get().ended_at
    assert_rebuild_changes_nothing()
    assert invalid(merge(bia, ana)) == {"token"}
    if by == "its row":
        Job.objects.all().delete()
    ok(merge(owner, ana)) if by == "a repeat" else run_due_jobs()
    assert [len(merges_in(owner, match)) for match in (played, local, offer, held)] == [1] * 4
    assert ok(merge(owner, ana)) == {"matches": 5} and profile(owner)["stats"] == stats
    assert [seat["name"] for seat in owner.move(local)["seats"]] == ["Owner", "Caio"]
    assert_rebuild_changes_nothing()


def test_the_answer_counts_the_matches_that_a_job_has_yet_to_move(ana, bia, owner):
    play_out(ana.against(owner), ana, owner), ana.create(), challenge(bia, ana)
    shared, own = host(bia, boards=1), host(bia, boards=1)
    begin(ana, shared), begin(owner, shared), begin(ana, own)
    with cut_off():
        assert ok(merge(owner, ana)) == {"matches": 3}
    run_every_job()
    assert models.Merge.objects.get().matches == 3 and ok(merge(owner, ana)) == {"matches": 3}


def test_what_a_late_request_of_the_guests_makes_is_handed_over_and_not_resigned(ana, bia, owner):
    waiting = bia.create(ME, OPEN, visibility="public")
    ok(merge(owner, ana))
    made = seating.create(Sender(ana.id), [ME, LOCAL]).body["match"]
    seating.join(Sender(ana.id), waiting["id"])
    run_every_job()
    assert mine(owner, status="playing") == [made["id"], waiting["id"]]
    assert [seat["name"] for seat in owner.fetch(made)["seats"]] == ["Owner", "Caio"]
    assert_rebuild_changes_nothing()


def test_a_rematch_that_is_offered_during_the_merge_is_held_for_the_player(ana, bia, owner, monkeypatch):
    played, caller = bia.do(bia.against(ana), "resign"), devices.authenticate(owner.token)
    with before_call(monkeypatch, commands, "create", 0, lambda: merging.merge(caller, ana.token)):
        assert bia.do(played, "rematch")["seats"][0]["held_for"]["id"] == owner.id


def test_a_cut_off_merge_follows_its_player_into_another_account_or_their_erasure(api, ana, bia, owner):
    leaver = api.guest()
    kept, dropped = ana.create(ME, LOCAL), bia.create(ME, LOCAL)
    for player, guest in ((owner, ana), (leaver, bia)):
        with cut_off():
            ok(merge(player, guest))
    ok(merge(last := api.guest("Last"), owner))
    ok(leaver.post("/me/delete"), 204)
    run_every_job()
    assert [seat["name"] for seat in last.move(kept)["seats"]] == ["Last", "Caio"]
    assert [(seat["deleted"], seat["resigned"]) for seat in api.fetch(dropped)["seats"]] == [(True, True)] * 2
    assert_rebuild_changes_nothing()


def test_a_match_that_cannot_be_read_is_not_lost(ana, owner, monkeypatch, clock):
    plain, strange = ana.do(ana.create(ME, OPEN), "leave"), ana.do(ana.create(), "resign")
    with monkeypatch.context() as older:
        forget_matches()
        older.delitem(TYPES, "seat_resigned")
        assert ok(merge(owner, ana)) == {"matches": 2}
        clock.run(2 * DAY)
        finish(merging.forget_old_merges)
        with pytest.raises(log.Unreadable):
            run_due_jobs()
        assert mine(owner) == [plain["id"]]
    run_every_job()
    assert mine(owner) == [strange["id"], plain["id"]] and ok(merge(owner, ana)) == {"matches": 2}
    clock.run(DAY)
    finish(merging.forget_old_merges)
    assert invalid(merge(owner, ana)) == {"token"} and not models.Merge.objects.exists()


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda record, other: record.update(format=1), "its format is 1, but"),
        (lambda record, other: record.update(format=4), "reads formats 1 to 3"),
        (lambda record, other: record["events"][-1]["data"].update(to=other), "do not allow"),
        (lambda record, other: record["events"][-1]["data"].update({"from": record["match"]["id"]}), "do not allow"),
        (lambda record, other: record["events"][-1]["data"].pop("from"), "data.from"),
    ],
)
def test_a_merge_in_a_record_is_checked(ana, bia, owner, damage, reason):
    match = ana.against(bia)
    ok(merge(owner, ana))
    damage(record := ok(owner.get(f"/matches/{match['id']}/record")), bia.id)
    with pytest.raises(Discrepancy, match=reason):
        verify_record(json.dumps(record).encode())


@pytest.mark.parametrize("handed_over", range(4))
def test_both_players_totals_are_right_at_every_step(ana, owner, monkeypatch, clock, loaded_dice, handed_over):
    for days in (25, 10, 0):
        loaded_dice((4, 5), (4, 4), (3, 4), (3, 3), (2, 3), (2, 2), (1, 2), (1, 2))
        assert play_out(ana.create(), ana)["seats"][0]["score"] == 0
        clock.run(days * DAY)
    ana.do(ana.create(), "resign")
    run_due_jobs()
    with cut_off():
        ok(merge(owner, ana))
    [*islice(merging.move_matches.steps(ana.id), handed_over)]
    assert_rebuild_changes_nothing()
    assert ok(merge(owner, ana)) == {"matches": 4} and profile(owner)["stats"]["boxes_shut"] == 3
    assert_rebuild_changes_nothing()

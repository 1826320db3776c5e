"""The inbox, and who is told of what."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.notices import dispatch, inbox
from accounts.notices.models import InboxEntry
from accounts.notices.notice import Notice
from common import times
from games.models import Notification
from games.services.play import moderation
from games.store import append
from tests.support.client import LOCAL, ME, OPEN, befriend, invalid, ok, play_out
from tests.support.jobs import finish


def notices(player, **options):
    return ok(player.get("/me/inbox", **options))["results"]


def write(player, text):
    dispatch.post([Notice("staff_message", player.id, times.now(), detail=text)])


def test_a_finished_match_is_told_to_the_seated_who_did_not_end_it(api, ana, bia):
    caio = api.guest("Caio")
    match = bia.do(ana.against(bia, caio), "resign")
    match = caio.do(match, "resign")
    (won,), (lost,) = notices(ana), notices(bia)
    assert won == won | {"type": "match_finished", "at": match["ended_at"], "read": False, "title": "You won"}
    assert (won["player"], won["match"], won["contest"]) == (caio.id, match["id"], None)
    assert (lost["title"], lost["text"], notices(caio)) == ("You lost", "Your match with Caio has ended.", [])


def test_a_match_that_time_ends_is_told_to_all_and_ones_own_last_move_to_nobody(ana, clock):
    play_out(ana.create(ME, LOCAL), ana)
    assert notices(ana) == []
    ana.do(ana.create(clock_seconds=5), "roll")
    clock.run(6)
    assert [(notice["title"], notice["text"]) for notice in notices(ana)] == [("Match over", "Your match has ended.")]


def test_a_notice_is_stored_with_its_change_or_not_at_all(ana, bia, monkeypatch):
    match, store = ana.against(bia), inbox.InboxChannel.store

    def store_and_fail(self, found):
        store(self, found)
        raise append.Overtaken

    with monkeypatch.context() as patched:
        patched.setattr(inbox.InboxChannel, "store", store_and_fail)
        assert bia.command(match, "resign", key="once").status_code == 500
    assert (notices(ana), ana.fetch(match)["status"]) == ([], "playing")
    ok(bia.command(match, "resign", key="once")), ok(bia.command(match, "resign", key="once"))
    assert len(notices(ana)) == 1


def test_it_holds_no_name_and_is_worded_when_read(ana, bia):
    ana.do(ana.do(ana.against(bia), "resign"), "rematch")
    assert "Ana" not in str([*InboxEntry.objects.values()])
    ok(ana.patch("/me", {"name": "%(name)s <b>"}))
    assert notices(bia)[0]["title"] == "%(name)s <b> wants a rematch"
    assert notices(bia, headers={"Accept-Language": "pt"})[0]["title"] == "%(name)s <b> quer uma revanche"
    ok(bia.patch("/me", {"language": "pt-BR"})), ok(ana.post("/me/delete"), 204)
    assert notices(bia)[-1]["text"] == "Sua partida com Jogador excluído terminou."
    assert notices(bia, headers={"Accept-Language": "en"})[-1]["text"] == "Your match with Deleted player has ended."


def test_a_later_versions_type_is_worded_too(ana):
    write(ana, "100% sure")
    assert notices(ana)[0]["text"] == "100% sure"
    InboxEntry.objects.update(type="season_began")
    assert notices(ana)[0]["title"] == "News for you"


def test_reading_all_or_up_to_a_notice(ana, bia, clock):
    for text in "abcd":
        write(ana, text)
    write(bia, "hers")
    assert [[notice["text"] for notice in page] for page in ana.pages("/me/inbox", limit=3)] == [[*"dcb"], ["a"]]
    ok(ana.post("/me/inbox/read", {"until": notices(ana)[2]["id"].upper()}), 204)
    assert [notice["read"] for notice in notices(ana)] == [False, False, True, True]
    assert ok(ana.get("/me/inbox", limit=1))["unread"] == 2
    ok(ana.post("/me/inbox/read", {"until": None}), 204)
    assert [ok(one.get("/me/inbox"))["unread"] for one in (ana, bia)] == [0, 1]


@pytest.mark.parametrize("until", ["x", 5, "hers"])
def test_reading_up_to_what_is_not_mine_marks_nothing(ana, bia, until):
    write(ana, "mine"), write(bia, "hers")
    assert invalid(ana.post("/me/inbox/read", {"until": notices(bia)[0]["id"] if until == "hers" else until})) == {
        "until"
    }
    assert not InboxEntry.objects.filter(is_read=True).exists()


def test_notices_are_kept_for_ninety_days(ana, clock):
    write(ana, "old")
    clock.run(timedelta(days=89).total_seconds())
    write(ana, "new"), finish(inbox.drop_old)
    assert len(notices(ana)) == 2
    clock.run(timedelta(days=1).total_seconds())
    assert ok(ana.get("/me/inbox"))["unread"] == len(notices(ana)) == 1
    finish(inbox.drop_old)
    assert InboxEntry.objects.get().detail == "new"


def test_export_erasure_and_merging_cover_the_inbox(api, ana, bia):
    account = api.register(name="Dora")
    befriend(ana, bia), befriend(ana, account)
    ok(account.post("/me/merge", {"token": ana.token}))
    assert [notice["title"] for notice in notices(bia) + notices(account)] == [
        "Dora wants to be your friend",
        "Bia is now your friend",
    ]
    assert ok(bia.get("/me/export"))["inbox"] == notices(bia)
    ok(bia.post("/me/delete"), 204)
    assert not InboxEntry.objects.exists()


def test_nothing_is_stored_for_an_erased_player_whose_match_goes_on(api, ana, bia, settings):
    match = ana.against(bia, caio := api.guest())
    ok(bia.post("/me/delete"), 204)
    settings.WEBHOOK_URL, settings.WEBHOOK_TAKES_ALL = "http://127.0.0.1", True
    caio.do(match, "resign")
    for model in (InboxEntry, Notification):
        assert [(row.type, str(row.recipient_id)) for row in model.objects.all()] == [("match_finished", ana.id)]


def test_storing_a_notice_asks_the_database_nothing(ana):
    with CaptureQueriesContext(connection) as queries:
        write(ana, "Hello")
    assert [query["sql"].split()[0] for query in queries] == ["INSERT"]


def test_the_seated_are_told_when_staff_cancel_and_of_no_other_cancellation(api, ana, bia):
    ana.do(ana.create(ME, OPEN), "leave")
    match, watcher = ana.against(bia), api.guest()
    moderation.cancel(match["id"])
    for player in (ana, bia):
        [told] = notices(player)
        assert told == told | {
            "type": "match_cancelled",
            "match": match["id"],
            "title": "The staff cancelled your match",
        }
    assert notices(watcher) == []

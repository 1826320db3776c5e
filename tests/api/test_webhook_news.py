"""What the relay is told, and what is dropped because it is no longer true."""

from datetime import UTC, datetime, timedelta

import pytest

from accounts.notices.models import Interaction
from common.db import sql
from games.models import Notification, Reminder
from games.services.notices import reminders
from games.services.notices.webhook import worker
from games.services.play import moderation
from tests.support.challenges import finished
from tests.support.client import LOCAL, ME, OPEN, befriend, ok, play_out
from tests.support.jobs import finish
from tests.support.neighbours import Receiver

RULES = {"tiles": 12, "wins_needed": 3}


@pytest.fixture
def posted(api, clock, settings):
    """Call it for what the relay is sent now. The relay refuses a post that is dated far from its own time."""
    clock.time = datetime.now(UTC)
    with Receiver() as receiver:
        settings.WEBHOOK_URL, settings.WEBHOOK_KEY = receiver.url, Receiver.KEY

        def deliver():
            claimed = worker.claim()
            worker.settle([worker.attempt(*one) for one in claimed])
            assert not Notification.objects.exists()
            return receiver.take(sum(send is not None for _, send in claimed))

        yield deliver


def heard(bodies):
    return sorted((body["type"], body["player"]) for body in bodies)


def play_a_turn(match, player):
    turn = (match["round"], match["turn"]["seat"])
    while (match["round"], match["turn"]["seat"]) == turn:
        match = player.move(match)
    return match


def test_a_post_says_from_whom_when_and_in_words(ana, bia, posted):
    ok(ana.patch("/me", {"language": "pt-BR"}))
    match = ana.against(bia)
    (turn,) = (body for body in posted() if body["type"] == "your_turn")
    assert turn == {
        "type": "your_turn",
        "match": match["id"],
        "player": ana.id,
        "language": "pt-BR",
        "push_tokens": [],
        "from": bia.id,
        "at": match["started_at"],
        "title": "Sua vez",
        "text": "Bia está esperando por você.",
    }


def test_the_table_keeps_the_columns_that_another_version_reads(ana, bia, posted):
    ana.against(bia)
    found = sql.run("SELECT player_id, from_player_id FROM games_notification WHERE type = 'your_turn'")
    assert [[*map(sql.as_id, row)] for row in found] == [[ana.id, bia.id]]


def test_nothing_of_a_match_is_posted_once_it_has_ended(ana, bia, posted):
    play_out(ana.against(bia), ana, bia)
    assert Notification.objects.count() >= 2 and posted() == []


def test_a_turn_is_posted_while_it_lasts_and_an_earlier_one_is_not(ana, bia, posted, loaded_dice):
    loaded_dice(*[(1, 1)] * 9)
    match = ana.against(bia, rules=RULES)
    for player in (ana, bia, bia):
        match = play_a_turn(match, player)
    ana.do(match, "roll")
    assert Notification.objects.filter(type="your_turn").count() == 3
    assert heard(posted()) == [("match_started", ana.id), ("your_turn", ana.id)]


def test_a_row_of_format_1_is_judged_and_worded_too(ana, bia, posted, clock):
    match = ana.against(bia)
    Notification.objects.all().delete()
    for type, player in (("your_turn", ana), ("your_turn", bia), ("rematch_created", bia)):
        fields = {"match_id": match["id"], "recipient_id": player.id, "created_at": clock.time, "due_at": clock.time}
        Notification.objects.create(type=type, **fields)
    bodies = posted()
    assert heard(bodies) == [("rematch_created", bia.id), ("your_turn", ana.id)] and "Deleted" not in str(bodies)


def test_the_other_types_are_posted_only_if_asked_for_and_a_rematch_once(api, ana, posted, settings):
    def news():
        bia = api.guest()
        befriend(bia, ana)
        ana.do(ana.do(ana.against(bia), "resign"), "rematch")
        return sorted(body["type"] for body in posted())

    assert news() == ["rematch_created"]
    settings.WEBHOOK_TAKES_ALL = True
    assert news() == ["friend_accepted", "match_finished", "rematch_created"]


def test_what_was_taken_back_is_not_posted(api, ana, bia, posted, settings):
    settings.WEBHOOK_TAKES_ALL, caio = True, api.guest()
    for player, method in ((bia, "PUT"), (bia, "DELETE"), (caio, "PUT")):
        player.request(method, f"/me/friends/{ana.id}")
    over = ana.do(ana.against(bia), "resign")
    ana.do(ana.do(over, "rematch"), "leave"), moderation.void(over["id"])
    assert [(body["type"], body["from"], body["match"]) for body in posted()] == [("friend_request", caio.id, None)]


def test_a_rematch_is_not_posted_to_one_who_has_declined_it_or_another_today(api, ana, bia, posted, clock):
    caio, dora = api.guest(), api.guest()
    played = finished(ana, bia, caio, dora)
    offer = ana.do(played, "rematch")
    bia.do(offer, "decline")
    assert {body["player"] for body in posted()} == {caio.id, dora.id}

    def told_of_another():
        ana.do(ana.do(played, "rematch"), "leave"), ana.do(played, "rematch")
        return {body["player"] for body in posted()}

    assert told_of_another() == {caio.id, dora.id}
    Interaction.objects.update(created_at=clock.now() - timedelta(days=1, seconds=1))
    assert told_of_another() == {bia.id, caio.id, dora.id}


def test_a_muted_type_is_not_posted(ana, bia, posted):
    ok(ana.patch("/me", {"muted": ["your_turn", "challenge"]}))
    match = ana.against(bia)
    assert heard(posted()) == [("match_started", ana.id)]
    bia.do(bia.do(match, "resign"), "rematch")
    assert posted() == [] and len(ok(ana.get("/me/inbox"))["results"]) == 2


def test_a_long_clock_warns_once_with_a_quarter_left(api, ana, bia, posted, clock, settings, loaded_dice):
    def after(minutes):
        clock.run_without_ticking(60 * minutes)
        finish(reminders.warn_of_low_clocks), finish(reminders.warn_of_low_clocks)
        return Notification.objects.filter(type="clock_low").count()

    settings.WEBHOOK_TAKES_ALL = True
    clock.time -= timedelta(minutes=92)
    match = ana.against(bia, clock_seconds=3600)
    bia.create(ME, OPEN, clock_seconds=3600, visibility="public"), bia.create(ME, LOCAL, clock_seconds=3599)
    assert (after(44), after(2)) == (0, 1)
    ana.do(match, "roll")
    assert (after(44), after(2), Reminder.objects.count()) == (1, 2, 1)
    assert [(body["player"], body["from"]) for body in posted() if body["type"] == "clock_low"] == [(ana.id, bia.id)]

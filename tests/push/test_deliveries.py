"""Which pushes a device gets, and in what order."""

from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import Device, Player
from accounts.notices import dispatch
from accounts.notices.models import PushDelivery
from accounts.notices.notice import Notice
from accounts.notices.push import delivering
from accounts.notices.push.delivering import PushChannel
from common import times
from common.db import sql
from common.runtime.jobs.worker import LEASE
from tests.support.client import mover, ok
from tests.support.database import dump
from tests.support.jobs import finish
from tests.support.push_services import reply
from tests.support.pushing import deliver, tell

MATCH = str(uuid4())


@pytest.fixture
def apns(services, ana):
    services.apns.register(ana)
    return services.apns


def types(service):
    taken, service.accepted = service.accepted, []
    return [pushed.data["type"] for pushed in taken]


def test_without_the_setting_no_notice_is_taken(ana):
    assert not PushChannel().takes(Notice("your_turn", ana.id, times.now()))
    assert ok(ana.get("/app")).items() >= {"push_services": [], "web_push_key": None}.items()


@pytest.mark.parametrize(
    ("muted", "expected"),
    [
        ([], ["your_turn"]),
        (["match_started"], ["your_turn"]),
        (["your_turn"], ["match_started"]),
        (["your_turn", "match_started"], []),
    ],
)
def test_a_match_that_starts_with_my_turn_is_one_push(apns, ana, bia, muted, expected):
    ok(ana.patch("/me", {"muted": muted}))
    assert mover(ana.against(bia), [ana, bia]) is ana
    assert (deliver(), types(apns)) == ([], expected)


def test_a_player_who_waits_hears_of_the_start_the_turn_the_end_and_a_rematch(apns, ana, bia, api, loaded_dice):
    loaded_dice(*[(1, 1)] * 9)
    match = bia.against(ana, caio := api.guest())
    assert (deliver(), types(apns)) == ([], ["match_started"])
    while (player := mover(match, [ana, bia, caio])) is not ana:
        match = player.move(match)
    assert (deliver(), types(apns)) == ([], ["your_turn"])
    bia.do(match, "resign")
    caio.do(match, "resign")
    bia.do(match, "rematch")
    assert (deliver(), types(apns)) == ([], ["match_finished", "challenge"])


def test_a_turn_that_is_over_is_not_pushed(apns, ana, bia):
    match = ana.against(bia)
    while match["turn"] and mover(match, [ana, bia]) is ana:
        match = ana.move(match)
    assert PushDelivery.objects.count() == 1 and (deliver(), apns.tried) == ([], [])


def test_each_device_has_its_own_delivery(services, api, clock):
    name = ok((phone := api.register()).get("/me"))["username"]
    services.apns.register(phone)
    services.apns.register(api.log_in(name), service="apns_sandbox")
    services.fcm.register(api.log_in(name))
    api.log_in(name)
    services.fcm.replies = [reply(503)]
    tell(phone)
    clock.run_without_ticking(*deliver())
    clock.run_without_ticking(1)
    assert (deliver(), len(services.apns.tried), len(services.fcm.tried)) == ([], 2, 2)


def test_a_push_that_waits_for_a_retry_is_dropped_for_the_matchs_later_one(apns, ana, clock):
    apns.replies = [reply(429), reply(429)]
    tell(ana, "challenge_declined", match=MATCH)
    tell(ana, "challenge_declined", match=(another := str(uuid4())))
    assert len(deliver()) == 2
    tell(ana, "match_finished", match=MATCH)
    assert (len(deliver()), types(apns)) == (1, ["match_finished"])
    clock.run_without_ticking(100)
    assert deliver() == [] and [pushed.tag for pushed in apns.accepted] == [another]


def test_a_later_push_that_is_muted_drops_nothing(apns, ana, clock):
    ok(ana.patch("/me", {"muted": ["match_finished"]}))
    apns.replies = [reply(429)]
    tell(ana, "challenge_declined", match=MATCH)
    deliver()
    tell(ana, "match_finished", match=MATCH)
    clock.run_without_ticking(deliver()[0] + 1)
    assert (deliver(), types(apns)) == ([], ["challenge_declined"])


def test_a_later_push_that_is_claimed_with_a_retry_takes_its_place(apns, ana, clock):
    apns.replies = [reply(429)]
    tell(ana, "challenge_declined", match=MATCH)
    deliver()
    tell(ana, "match_finished", match=MATCH)
    clock.run_without_ticking(100)
    assert (deliver(), types(apns)) == ([], ["match_finished"])


@pytest.mark.parametrize("fate", ["accepted", "refused", "its server dies"])
def test_a_later_push_waits_for_one_that_is_under_way(apns, ana, clock, fate):
    tell(ana, "challenge_declined", match=MATCH)
    (earlier,) = (elsewhere := delivering.PushWorker("apns")).claim()
    tell(ana, "match_finished", match=MATCH)
    assert (deliver(), apns.tried) == ([LEASE.seconds, 1], [])
    apns.replies = [reply(429)] if fate == "refused" else []
    if fate != "its server dies":
        elsewhere.settle([elsewhere.attempt(*earlier)])
    for seconds in (2, LEASE.seconds, 100):
        clock.run_without_ticking(seconds)
        waiting = deliver()
    assert (waiting, types(apns)) == ([], ["challenge_declined"] * (fate != "refused") + ["match_finished"])


def test_500_notices_are_stored_in_a_few_statements_and_none_asks_anything(services, api, clock):
    players = Player.objects.bulk_create(Player(name="P") for _ in range(500))
    columns = {"push_service": "apns", "push_queue": "apns", "push_address": "ab"}
    Device.objects.bulk_create(Device(player=one, token_hash=one.id.hex, **columns) for one in players[1:])
    notices = [Notice("contest_ended", str(one.id), times.now(), contest=MATCH, detail="'%s") for one in players]
    with sql.transaction(), CaptureQueriesContext(connection) as queries:
        PushChannel().store(notices)
    assert [query["sql"].split()[0] for query in queries] == ["INSERT"] * 3
    assert [row.notice for row in PushDelivery.objects.order_by("id")] == notices[1:]


def test_a_move_in_mid_turn_stores_no_push(apns, ana, bia):
    match = ana.against(bia)
    deliver()
    ana.do(match, "roll")
    assert not PushDelivery.objects.exists()


@pytest.mark.parametrize("ending", [("POST", "/auth/logout"), ("DELETE", "/me/push")])
def test_signing_out_or_unregistering_ends_what_waits_too(apns, ana, ending):
    tell(ana)
    ok(ana.request(*ending), 204)
    tell(ana)
    assert PushDelivery.objects.count() == 1 and (deliver(), apns.tried) == ([], [])


def test_what_waits_does_not_follow_a_token_to_another_account(services, ana, bia):
    body = services.apns.register(ana)
    tell(ana, detail="For Ana")
    services.apns.register(bia, **body)
    tell(bia, detail="For Bia")
    assert deliver() == [] and [pushed.text for pushed in services.apns.tried] == ["For Bia"]


def test_what_waits_follows_a_device_to_another_service(services, apns, ana, clock):
    tell(ana)
    services.fcm.register(ana)
    assert deliver() == [1] and PushDelivery.objects.get().queue == "fcm"
    clock.run_without_ticking(1)
    assert (deliver(), apns.tried, types(services.fcm)) == ([], [], ["staff_message"])


def test_a_service_that_this_server_lacks_is_left_to_others_for_a_day(apns, ana, settings, clock):
    tell(ana)
    settings.PUSH = {"fcm": settings.PUSH["fcm"]}
    tell(ana)
    finish(delivering.drop_old)
    assert deliver() == [0]
    clock.run_without_ticking(24 * 3600)
    finish(delivering.drop_old)
    assert (deliver(), apns.tried) == ([], [])


def test_the_export_has_the_registration_and_an_erasure_leaves_nothing(services, ana, bia):
    body = services.web.register(ana)
    services.web.register(bia)
    tell(ana)
    deliver()
    (device,) = ok(ana.get("/me/export"))["devices"]
    assert device.items() >= {"push_service": "web", "push_token": body["token"], "push_answer": "201"}.items()
    assert device["pushed_at"]
    tell(ana)
    dispatch.post([Notice("friend_request", bia.id, times.now(), ana.id)])
    ok(ana.post("/me/delete"), 204)
    assert not PushDelivery.objects.exists()
    assert body["token"] not in str(dump()) and body["keys"]["auth"] not in str(dump())


def test_after_a_merge_pushes_name_the_account_and_the_guests_phone_can_register_again(services, api, ana, bia):
    account, body = api.register(name="Ana Maria"), services.apns.register(ana)
    for player in (account, bia):
        services.apns.register(player)
        tell(player, "challenge_declined", player=ana.id, detail="")
    tell(ana)
    ok(account.post("/me/merge", {"token": ana.token}))
    assert deliver() == []
    assert [(pushed.title, pushed.data["player"]) for pushed in services.apns.take()] == [
        ("Ana Maria declined", account.id)
    ]
    services.apns.register(account, **body)
    tell(account)
    assert deliver() == [] and [pushed.token for pushed in services.apns.take()] == [body["token"]]

"""Which addresses are taken, and whose they are."""

import secrets
from base64 import b64encode
from functools import partial

import pytest
from django.db import connection

from accounts.models import Device, Player
from accounts.notices.models import VapidKey
from accounts.notices.push import vapid
from accounts.services import push_tokens
from accounts.services.auth import devices
from common import limits
from config.env import push_services
from games.services.notices import webhook
from tests.support.client import Client, invalid, ok, refused
from tests.support.neighbours import Receiver
from tests.support.push_services import Browser, decoded, encoded, public_key
from tests.support.pushing import deliver, service_of, set_for_the_webhook
from tests.support.threads import at_once


def put(player, service, token, **more):
    return player.request("PUT", "/me/push", {"service": service, "token": token} | more)


def holders():
    """Each player's token: for the webhook, and registered."""
    rows = Device.objects.values_list("player__name", "push_token", "push_address")
    return {name: (relayed or None, registered) for name, relayed, registered in rows if relayed or registered}


def test_a_device_registers_and_unregisters_and_may_repeat_either(services, api, ana):
    assert ok(api.get("/app"))["push_services"] == ["apns", "apns_sandbox", "fcm", "web"]
    for _ in range(2):
        ok(put(ana, "apns_sandbox", "ab12", keys=None), 204)
        assert service_of(ana) == "apns_sandbox"
    for _ in range(2):
        ok(ana.request("DELETE", "/me/push"), 204)
        assert (service_of(ana), holders()) == (None, {})
    refused(put(api, "apns", "ab12"), 401, "unauthenticated")


def test_a_wrong_registration_names_its_field_and_leaves_the_last_one(services, ana, settings):
    ok(put(ana, "apns", "ab12"), 204)
    keys, endpoint = Browser().keys, f"{services.web.url}/x"
    for token in ("", "<ab12 cd34>", "../../x", "..", "a/b", "a?b", "é", "a\0", "a" * 4097, 12, None):
        assert invalid(put(ana, "apns", token)) == {"token"}, token
    off_the_curve, compressed = encoded(b"\4" + b"\1" * 64), encoded(b"\2" + decoded(keys["p256dh"])[1:33])
    for wrong in ({"auth": "AAAA"}, {"auth": "é" * 22}, {"p256dh": off_the_curve}, {"p256dh": compressed}, {"x": "1"}):
        assert [name[:4] for name in invalid(put(ana, "web", endpoint, keys=keys | wrong))] == ["keys"], wrong
    assert invalid(put(ana, "web", endpoint)) == invalid(put(ana, "fcm", "ab", keys=keys)) == {"keys"}
    del settings.PUSH["fcm"]
    assert invalid(put(ana, "fcm", "ab")) == invalid(put(ana, "sms", "ab")) == {"service"}
    assert holders() == {"Ana": (None, "ab12")}
    ok(put(ana, "web", endpoint, keys={name: b64encode(decoded(key)).decode() for name, key in keys.items()}), 204)


def test_an_endpoint_must_be_https_at_a_known_service(ana, settings, monkeypatch):
    """This process runs no worker, so nothing is sent."""
    monkeypatch.setenv("STB_PUSH", '{"web": {"contact": "mailto:ops@example.org"}}')
    settings.PUSH, keys = push_services.push(), Browser().keys
    for endpoint, queue in {
        "https://fcm.googleapis.com/fcm/send/a:b-c_d": "fcm.googleapis.com",
        "https://android.googleapis.com/gcm/send/a": "android.googleapis.com",
        "https://JMT17.google.com:443/fcm/send/a": "jmt17.google.com",
        "https://updates.push.services.mozilla.com/wpush/v2/a=": "updates.push.services.mozilla.com",
        "https://web.push.apple.com/a": "*.push.apple.com",
        "https://wns2-par02p.notify.windows.com/w/?token=a%2bb%3d": "*.notify.windows.com",
    }.items():
        ok(put(ana, "web", endpoint, keys=keys), 204)
        assert Device.objects.get().push_queue == f"web:{queue}"
    for endpoint in (
        *("http://fcm.googleapis.com/a", "fcm.googleapis.com/a", "https://fcm.googleapis.com:8443/a"),
        *(
            "https://fcm.googleapis.com.example/a",
            "https://fcm.googleapis.com@a.example/",
            "https://notpush.apple.com/a",
        ),
        *(
            "https://a.example/.push.apple.com/",
            "https://a.example\\.push.apple.com/",
            "https://a.example#.push.apple.com/",
        ),
        *("https://u@fcm.googleapis.com/a", "https://.push.apple.com/a", "https://xn--.push.apple.com/a"),
        *("https://127.0.0.1/a", "https://fcm.googleapis.com/a\r\nb", "https://fcm.googleapiſ.com/a"),
    ):
        assert invalid(put(ana, "web", endpoint, keys=keys)) == {"token"}, endpoint


def register(player, token):
    ok(put(player, "apns", token), 204)


@pytest.mark.parametrize("first", [register, set_for_the_webhook])
@pytest.mark.parametrize("second", [register, set_for_the_webhook])
def test_a_token_belongs_to_the_device_that_set_it_last(services, ana, bia, first, second):
    long = secrets.token_urlsafe(3000)
    for token, again in (("ab12", "ab12"), ("cd34", "CD34"), (long, long)):
        first(ana, token)
        second(bia, again)
        assert holders() == {"Bia": (None, again) if second is register else (again, None)}
    first(ana, long + "x")
    assert len(holders()) == 2


def test_a_device_has_one_token_and_is_never_pushed_to_twice(services, ana, bia, settings):
    set_for_the_webhook(ana, "old")
    register(ana, "ab12")
    assert holders() == {"Ana": (None, "ab12")}
    assert set_for_the_webhook(ana, None)["push_service"] == set_for_the_webhook(ana, "AB12")["push_service"] == "apns"
    with Receiver() as relay:
        settings.WEBHOOK_URL, settings.WEBHOOK_KEY, relay.answer = (
            relay.url,
            Receiver.KEY,
            lambda *post: posts.append(post[2]),
        )
        posts = []
        ana.against(bia)
        webhook.worker.settle([webhook.worker.attempt(*claimed) for claimed in webhook.worker.claim()])
    assert posts and all(b'"push_tokens":[]' in post for post in posts)
    assert deliver() == [] and len(services.apns.accepted) == 1
    set_for_the_webhook(ana, "new")
    assert holders() == {"Ana": ("new", None)}


def test_devices_that_race_for_tokens_leave_each_with_one(api):
    racers = [(player.id, str(Device.objects.get(player_id=player.id).id)) for player in map(api.guest, "ABCD")]

    def take(number, token):
        player, device = racers[number]
        if number % 2:
            return push_tokens.set_for_the_webhook(device, token)
        return push_tokens.register(player, device, "apns", "apns", token, None)

    for round in range(8):
        at_once(partial(take, number, f"t{round}") for number in range(4))
        assert sum(f"t{round}" in tokens for tokens in holders().values()) == 1
        for number in range(4):
            take(number, f"own{number}")
        at_once(partial(take, number, f"own{3 - number}") for number in range(4))
        assert sorted(filter(None, sum(holders().values(), ()))) == [f"own{number}" for number in range(4)]


def test_a_tokens_holder_is_found_by_an_index(api):
    if connection.vendor == "postgresql":
        connection.cursor().execute("SET enable_seqscan = off")
    holds = partial(push_tokens._has_token, token="ab12")
    plan = Device.objects.filter(holds("push_token") | holds("push_address")).explain()
    connection.close()
    assert "device_push_token" in plan and "device_push_address" in plan


def test_beyond_the_limit_the_oldest_registration_ends(services, api, ana, monkeypatch):
    monkeypatch.setattr(limits, "PUSH_DEVICES", 3)
    phones = [Client(api.http, devices.open_session(Player.objects.get(id=ana.id)).token) for _ in range(4)]
    for number in (0, 1, 2, 0, 3):
        register(phones[number], f"a{number}")
    assert [*map(service_of, phones)] == ["apns", None, "apns", "apns"]


def test_registering_has_a_rate_limit(services, ana, settings, monkeypatch):
    settings.RATE_LIMITS = True
    monkeypatch.setattr(limits, "PUSH_REGISTRATIONS", limits.PUSH_REGISTRATIONS._replace(most=1))
    register(ana, "ab")
    refused(put(ana, "apns", "cd"), 429, "rate_limited")


def test_servers_that_make_the_vapid_key_together_agree(services, api):
    assert len({key.public for key in at_once([vapid.key] * 4)}) == VapidKey.objects.count() == 1
    assert public_key(decoded(shown := ok(api.get("/app"))["web_push_key"])) and shown == vapid.key().public

"""Each example in the OpenAPI documents is sent, and succeeds.

A call that takes a body needs `examples` in its `@operation`, and a fixture here that is named after its id: `logIn`
has `for_log_in`. The fixture prepares what the call needs, and returns a `Scene`.
"""

import re
from typing import NamedTuple

import pytest

from accounts.models import Player
from accounts.notices.push.setup import WebSetup
from accounts.services.auth import recovery
from common.api.schema import SOME_ID
from config.openapi import APPS, SERVICE, document
from games.studio import keys
from tests.accounts.conftest import issuer, mailbox, member  # noqa: F401
from tests.support.client import LOCAL, ME, OPEN, PASSWORD, Client, ok
from tests.support.push_services import Browser
from tests.support.schemas import assert_fits

# ruff: noqa: F811
PUBLISHED_AT = {APPS: "/openapi.json", SERVICE: "/service/openapi.json"}
PLACEHOLDER = re.compile(rf"[A-Z]+(_[A-Z]+)+|{SOME_ID}")
EMAIL = "ana@example.org"


class Scene(NamedTuple):
    caller: Client
    path: dict = {}  # the path's parameters
    real: dict = {}  # the real value of each placeholder


def calls_with_a_body(document):
    return {
        call["operationId"]: (method, path, call["requestBody"]["content"]["application/json"])
        for path, methods in document["paths"].items()
        for method, call in methods.items()
        if "requestBody" in call
    }


def filled(value, real):
    if isinstance(value, dict):
        return {name: filled(inner, real) for name, inner in value.items()}
    if isinstance(value, list):
        return [filled(inner, real) for inner in value]
    return real[value] if isinstance(value, str) and PLACEHOLDER.fullmatch(value) else value


EXAMPLES = [
    pytest.param(urlconf, call, title, id=f"{call}-{title}")
    for urlconf in PUBLISHED_AT
    for call, (_, _, body) in calls_with_a_body(document(urlconf)).items()
    for title in body.get("examples", [None])
]


@pytest.mark.parametrize(("urlconf", "call", "title"), EXAMPLES)
def test_a_call_with_a_body_has_examples_that_succeed(api, clock, request, urlconf, call, title):
    """The `clock` stands at 2030-01-31, just before the times in the examples."""
    assert title, f"Give {call} `examples` in its @operation."
    published = ok(api.get(PUBLISHED_AT[urlconf]))
    method, path, body = calls_with_a_body(published)[call]
    example = body["examples"][title]["value"]
    assert_fits(published, body["schema"]["$ref"].rpartition("/")[2], example, urlconf)
    scene = request.getfixturevalue("for_" + re.sub("[A-Z]", r"_\g<0>", call).lower())
    answer = scene.caller.request(method, path.format(**scene.path), filled(example, scene.real))
    assert answer.is_success, answer.text


@pytest.fixture
def apple(issuer, settings):
    settings.OIDC_PROVIDERS = {"apple": issuer.providers["test"]}
    return issuer


@pytest.fixture
def service(api):
    return Client(api.http, keys.create("examples", can_write=True)[1])


@pytest.fixture
def for_sign_in_as_guest(api):
    return Scene(api)


@pytest.fixture
def for_register(ana):
    return Scene(ana)


@pytest.fixture
def for_log_in(api, member):
    return Scene(api)


@pytest.fixture
def for_log_in_with_open_id(api, apple):
    return Scene(api, real={"ID_TOKEN": apple.token()})


@pytest.fixture
def for_confirm_email(api, mailbox):
    api.register(email=EMAIL)
    return Scene(api, real={"EMAIL_TOKEN": mailbox.token(EMAIL)})


@pytest.fixture
def for_recover_account(api):
    link = recovery.make_link(Player.objects.get(id=api.register().id))
    return Scene(api, real={"RECOVERY_TOKEN": link.partition("token=")[2]})


@pytest.fixture
def for_request_password_reset(api, member):
    return Scene(api)


@pytest.fixture
def for_reset_password(api, member, mailbox):
    ok(api.post("/auth/password-reset", {"email": EMAIL}), 202)
    return Scene(api, real={"EMAIL_TOKEN": mailbox.token(EMAIL)})


@pytest.fixture
def for_update_me(member):
    return Scene(member)


@pytest.fixture
def for_change_password(member):
    return Scene(member)


@pytest.fixture
def for_delete_me(member):
    return Scene(member)


@pytest.fixture
def for_unlink_identity(member, apple):
    ok(member.post("/auth/oidc", {"provider": "apple", "id_token": apple.token(), "password": PASSWORD}))
    return Scene(member, {"provider": "apple"}, {"ID_TOKEN": apple.token()})


@pytest.fixture
def for_merge_guest(member, bia):
    return Scene(member, real={"GUEST_TOKEN": bia.token})


@pytest.fixture
def for_update_device(ana):
    return Scene(ana, {"id": ok(ana.get("/me/devices"))["results"][0]["id"]})


@pytest.fixture
def for_report_player(ana, bia):
    return Scene(ana, real={SOME_ID: bia.id})


@pytest.fixture
def for_read_inbox(ana, bia):
    ok(bia.request("PUT", f"/me/friends/{ana.id}"))
    return Scene(ana, real={SOME_ID: ok(ana.get("/me/inbox"))["results"][0]["id"]})


@pytest.fixture
def for_register_push(ana, settings):
    settings.PUSH = {"apns": None, "fcm": None, "web": WebSetup("mailto:ops@example.org", ("127.0.0.1",))}
    tokens = {"APNS_TOKEN": "5e" * 32, "FCM_TOKEN": "an:fcm-token", "ENDPOINT_URL": "https://127.0.0.1/ana"}
    browser = Browser().keys
    return Scene(ana, real=tokens | {"PUBLIC_KEY": browser["p256dh"], "AUTH_SECRET": browser["auth"]})


@pytest.fixture
def for_put_my_data(ana):
    return Scene(ana, {"key": "settings"})


@pytest.fixture
def for_create_match(ana, bia):
    return Scene(ana, real={SOME_ID: bia.id})


@pytest.fixture
def for_quick_match(ana):
    return Scene(ana)


@pytest.fixture
def for_start_match(ana):
    return Scene(ana, ana.create(ME, OPEN))


@pytest.fixture
def for_roll(ana):
    return Scene(ana, ana.create())


@pytest.fixture
def for_shut(ana, loaded_dice):
    loaded_dice((4, 5))
    return Scene(ana, ana.do(ana.create(), "roll"))


@pytest.fixture
def for_resign(ana):
    return Scene(ana, ana.create(ME, LOCAL))


@pytest.fixture
def for_claim_match(ana, bia, clock):
    match = ana.against(bia)
    clock.run(3 * 24 * 3600)
    return Scene(bia, match)


@pytest.fixture
def for_react(ana, bia):
    return Scene(ana, ana.against(bia))


@pytest.fixture
def for_create_contest(ana):
    return Scene(ana)


@pytest.fixture
def for_ban_player(service, ana):
    return Scene(service, {"id": ana.id})


@pytest.fixture
def for_unban_player(service, ana):
    ok(service.post(f"/service/players/{ana.id}/ban", {"reason": "Rude"}), 204)
    return Scene(service, {"id": ana.id})


@pytest.fixture
def for_message_player(service, ana):
    return Scene(service, {"id": ana.id})


@pytest.fixture
def for_put_data(service, ana):
    return Scene(service, {"id": ana.id, "key": "server.coins"})

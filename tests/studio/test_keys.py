import re
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from config.service_urls import urlpatterns
from games.studio import keys
from games.studio.models import ServiceKey
from tests.support.client import Client, ok, refused
from tests.support.database import dump
from tests.support.service import Service
from tests.support.staff import log_lines

CALLS = [
    (method.upper(), route.name)
    for route in urlpatterns
    for method in ("get", "put", "post", "patch", "delete")
    if hasattr(route.callback.cls, method) and not route.name.endswith("openapi.json")
]
BODIES = {"ban": {"reason": "Rude"}, "message": {"text": "Hello"}, "{key}": {"value": "1"}}
KEYS = "studio/servicekey"


def command(*arguments):
    call_command(*arguments, stdout=(out := StringIO()))
    return out.getvalue()


@pytest.mark.parametrize(("method", "route"), CALLS)
def test_a_route_needs_a_working_key_and_a_write_needs_one_that_writes(api, ana, service, method, route):
    ok(service.put(ana, "k"))
    path = route.format(id=ana.create()["id"] if "matches" in route else ana.id, key="k")
    body = BODIES.get(route.rpartition("/")[2]) if method in ("PUT", "POST") else None
    reading, revoked = (Client(api.http, keys.create(name, name == "revoked")[1]) for name in ("reading", "revoked"))
    command("revoke_key", "revoked")
    before = dump("accounts_player", "player_data_value", "django_admin_log")
    for caller in (api, ana, revoked, Client(api.http, service.token[:-1])):
        refused(caller.request(method, path, body), 401, "unauthenticated")
    if method == "GET":
        ok(reading.request(method, path))
    else:
        refused(reading.request(method, path, body), 403, "forbidden")
    assert dump(*before) == before and service.request(method, path, body).is_success


def test_a_key_works_nowhere_else(service):
    assert len(CALLS) == 11
    for path in ("/me", "/me/data", "/matches", "/daily"):
        refused(service.get(path), 401, "unauthenticated")


def test_the_command_prints_a_reading_key_alone_and_stores_only_its_hash(api, ana):
    printed = command("create_key", "My shop")
    assert re.fullmatch(r"\S{40,}\n", printed) and printed.strip()[-30:] not in str(dump())
    refused(Service(api.http, printed.strip()).put(ana, "k"), 403, "forbidden")
    ok(Service(api.http, command("create_key", "rewards", "--write").strip()).put(ana, "k"))


@pytest.mark.parametrize(
    ("name", "cause"), [("rewards", "in use"), (" ", "blank"), ("a\nb", "one line"), ("k" * 41, "40")]
)
def test_a_name_that_cannot_be_used_is_refused(service, name, cause):
    with pytest.raises(CommandError, match=cause):
        command("create_key", name)
    assert ServiceKey.objects.count() == 1


def test_a_revoked_keys_name_can_be_used_again_and_revoking_nothing_fails(service):
    for wrong in ("reward", service.token):
        with pytest.raises(CommandError, match=r"^No working key has that name. Those that work: 'rewards'.$"):
            command("revoke_key", wrong)
    command("revoke_key", "rewards")
    ok(Service(service.http, command("create_key", "rewards").strip()).feed())
    refused(service.feed(), 401, "unauthenticated")


def test_there_are_at_most_so_many_keys(service, monkeypatch):
    monkeypatch.setattr(keys, "MOST_KEYS", 1)
    with pytest.raises(CommandError, match="Revoke one first"):
        command("create_key", "another")


def test_a_superuser_makes_and_revokes_keys_in_the_admin(api, ana, root):
    form = {"name": "shop", "can_write": "on", "reason": "For coins"}
    made = root.post(f"/admin/{KEYS}/add/", form)
    service = Service(api.http, re.search('id="key">(.*?)<', made.text)[1])
    assert "no-store" in made["Cache-Control"] and ok(service.put(ana, "k"))
    assert "in use" in root.post(f"/admin/{KEYS}/add/", form).text
    row = ServiceKey.objects.get()
    shown = root.page(f"{KEYS}/") + root.page(f"{KEYS}/{row.id}/change/") + root.page("admin/logentry/") + str(dump())
    assert service.token not in shown and root.found(KEYS, q="sho") == {str(row.id)}
    root.act(KEYS, "revoke", row.id)
    refused(service.feed(), 401, "unauthenticated")
    assert log_lines() == ["Make a service key | may write: yes | For coins", "Revoke | Because"]


def test_a_moderator_has_nothing_to_do_with_keys(moderator, service):
    row = ServiceKey.objects.get()
    for path in ("", "add/", f"{row.id}/change/"):
        assert moderator.get(f"/admin/{KEYS}/{path}").status_code == 403
    assert moderator.post(f"/admin/{KEYS}/add/", {"name": "mine", "reason": "Because"}).status_code == 403
    moderator.act(KEYS, "revoke", row.id)
    assert ok(service.feed()) and ServiceKey.objects.count() == 1 and KEYS not in moderator.page("")


def test_no_key_is_logged(server):
    service, ana = Service.of(server, "logged"), server.api.guest()
    ok(service.put(ana, "k")), service.feed(service.token), service.get("/me"), service.get(f"/service/{service.token}")
    service.get(f"/service/players/{service.token}"), service.get(f"/service/players/{ana.id}/data/{service.token}")
    assert "/service/players/{id}/data/{key}" in server.log and service.token[-30:].lower() not in server.log.lower()

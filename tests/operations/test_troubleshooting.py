"""docs/troubleshooting.md quotes the server's real messages, and its repair works."""

import re

import pytest

from common.db import marks
from common.errors import Overloaded, Unavailable
from config import peers
from tests.support.client import play_out
from tests.support.server import PROJECT

PAGE = (PROJECT / "docs/troubleshooting.md").read_text()


def is_quoted(message):
    """The page may quote only how a message begins, and puts … in place of a path."""
    quotes = (re.escape(quote).replace("…", ".*") for quote in re.findall(r"\| `([^`…]{20}[^`]*)`", PAGE))
    return any(re.match(quote, message.removeprefix("CommandError: ")) for quote in quotes)


@pytest.mark.parametrize(
    ("arguments", "env"),
    [
        ((), {"STB_ADMIN_OTP": "maybe"}),
        ((), {"STB_PUBLIC_URL": "https://example.org/dice"}),
        ((), {"STB_PUSH": "{web: {}}"}),
        ((), {"DATABASE_URL": "postgres://dice:a/b#@localhost/dice"}),
        ((), {"DJANGO_SETTINGS_MODULE": "another_project.settings"}),
        (("--workers", "2"), {}),
    ],
)
def test_why_the_server_will_not_start(bare_server, arguments, env):
    done = bare_server.run("serve", "--port", "0", *arguments, **env)
    assert done.returncode == 1 and is_quoted(done.stderr.splitlines()[-1]), done.stderr


def test_the_messages_about_outages_other_servers_and_restores():
    messages = [Unavailable.detail, Overloaded.detail, *(mark.refusal for mark in marks.ALL)]
    messages += [peers.OTHER_REDIS, peers.OTHER_KEY, peers.OTHER_TIME, peers.TOO_MANY]
    assert [message for message in messages if not is_quoted(message)] == []


@pytest.mark.slow
def test_the_repair_for_a_failed_verify(own_server):
    ana = own_server.start().api.guest()
    play_out(ana.create(), ana)
    own_server.shell("from games.models import Match; Match.objects.update(version=999)")
    failed = own_server.run("verify", TQDM_DISABLE="1")
    assert "its match row has version 999" in failed.stdout and failed.stderr in PAGE
    [steps] = re.findall(r"(?ms)^```sh\n(.*?)^```", PAGE)
    for line in steps.splitlines():
        assert own_server.run(*line.removeprefix("shutthebox ").split()).returncode == 0

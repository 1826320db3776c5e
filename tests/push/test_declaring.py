"""One declaration gives an app a type of notice of its own."""

from datetime import UTC, datetime

import pytest

from accounts.notices import dispatch, types
from accounts.notices.notice import Notice
from accounts.notices.types import NoticeType, Words
from common import times
from common.api import parsing
from config import openapi
from games.services.notices import webhook
from tests.support.client import invalid, ok
from tests.support.neighbours import Receiver
from tests.support.pushing import deliver

GIFT = NoticeType("gift", Words("A gift from %(name)s", "You got %(detail)s coins."))
WORDED = [("A gift from Bia", "You got 5 coins.")]


@pytest.fixture(autouse=True)
def declarations_are_undone(monkeypatch):
    monkeypatch.setattr(types, "declared", {**types.declared})
    # A server makes each body's validator once, when all types have been declared.
    monkeypatch.setattr(parsing, "_validator", parsing._validator.__wrapped__)


@pytest.fixture
def give(services, ana, bia, clock, settings):
    """Call it to post a gift to Ana. It returns the words that her inbox, her phone and the webhook then got."""
    clock.time = datetime.now(UTC)
    services.apns.register(ana)
    with Receiver() as receiver:
        settings.WEBHOOK_URL, settings.WEBHOOK_KEY = receiver.url, Receiver.KEY

        def give():
            ok(ana.post("/me/inbox/read"), 204)
            dispatch.post([Notice("gift", ana.id, times.now(), bia.id, detail="5")])
            deliver()
            claimed = webhook.worker.claim()
            webhook.worker.settle([webhook.worker.attempt(*one) for one in claimed])
            posted = receiver.take(sum(send is not None for _, send in claimed))
            pushed, services.apns.accepted = services.apns.accepted, []
            return {
                "inbox": [(one["title"], one["text"]) for one in inbox_of(ana) if not one["read"]],
                "push": [(one.title, one.text) for one in pushed],
                "webhook": [(one["title"], one["text"]) for one in posted],
            }

        yield give


def inbox_of(player):
    return ok(player.get("/me/inbox"))["results"]


def only(*channels):
    return {channel: WORDED if channel in channels else [] for channel in ("inbox", "push", "webhook")}


def documented():
    """The enums of `muted` and of the inbox."""
    schemas = openapi.exact_document.__wrapped__()["components"]["schemas"]
    return schemas["Me"]["properties"]["muted"]["items"]["enum"], schemas["Notice"]["properties"]["type"]["enum"]


@pytest.mark.parametrize(
    ("options", "channels"),
    [
        ({}, ["inbox", "push"]),
        ({"in_inbox": False, "webhook_by_default": True}, ["push", "webhook"]),
        ({"pushed": False}, ["inbox"]),
        ({"webhook_by_default": True, "still_true": lambda notice: notice.detail != "5"}, ["inbox"]),
    ],
)
def test_a_new_type_goes_where_its_declaration_says(give, options, channels):
    types.declare(GIFT._replace(**options))
    assert give() == only(*channels)


def test_a_new_type_can_be_muted(give, ana, settings):
    assert invalid(ana.patch("/me", {"muted": ["gift"]}))
    types.declare(GIFT)
    settings.WEBHOOK_TAKES_ALL = True
    assert give() == only("inbox", "push", "webhook")
    assert ok(ana.patch("/me", {"muted": ["gift"]}))["muted"] == ["gift"]
    assert give() == only("inbox")


@pytest.mark.parametrize(("erased", "left"), [(False, ["A gift from Deleted player"]), (True, [])])
def test_a_new_type_may_go_with_the_player_it_is_from(give, ana, bia, erased, left):
    types.declare(GIFT._replace(erased_with_player=erased))
    give(), ok(bia.post("/me/delete"), 204)
    assert [notice["title"] for notice in inbox_of(ana)] == left


def test_a_new_type_is_documented_after_the_released_ones_which_keep_their_order():
    types.declare(GIFT)
    first = ["friend_request", "friend_accepted", "challenge", "challenge_declined"]
    last = ["match_finished", "contest_ended", "staff_message", "match_cancelled", "report_closed"]
    last += ["renamed", "account_recovered", "gift"]
    assert documented() == ([*first, "match_started", "your_turn", "clock_low", *last], [*first, *last])


def test_a_name_is_declared_once_and_before_it_is_posted(ana):
    with pytest.raises(ValueError, match="'challenge' is declared twice"):
        types.declare(GIFT._replace(name="challenge"))
    with pytest.raises(KeyError, match="gift"):
        dispatch.post([Notice("gift", ana.id, times.now())])

"""What the relay's answers mean."""

from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest
from django.utils.http import http_date

from games.models import Notification
from games.services.notices.webhook import worker
from tests.support.neighbours import Receiver


@pytest.fixture
def relay(ana, clock, settings):
    """It is down, and one notification is due."""
    # The relay checks a post's timestamp against its own time.
    now = clock.time = datetime.now(UTC).replace(microsecond=0)
    Notification.objects.create(type="your_turn", match_id=uuid4(), recipient_id=ana.id, created_at=now, due_at=now)
    with Receiver() as receiver:
        settings.WEBHOOK_URL, settings.WEBHOOK_KEY, receiver.down = receiver.url, Receiver.KEY, True
        yield receiver


def pauses_after_a_try(clock):
    worker.settle([worker.attempt(*claimed) for claimed in worker.claim()])
    return [round((row.due_at - clock.time).total_seconds()) for row in Notification.objects.all()]


@pytest.mark.parametrize("status", [302, 404, 500])
def test_the_pause_doubles(relay, clock, status):
    relay.refusal = status, {}
    for pause in (1, 2, 4):
        assert pauses_after_a_try(clock) == [pause]
        clock.run_without_ticking(pause)
    relay.down = False
    assert pauses_after_a_try(clock) == [] and len(relay.attempts) == 4


@pytest.mark.parametrize(
    ("header", "pause"),
    [
        ("120", 120),
        (timedelta(minutes=5), 300),
        pytest.param("9" * 5000, 3600, id="huge"),
        ("Fri, 31 Dec 9999 23:59:59 GMT", 3600),
        (timedelta(minutes=-5), 1),
        *((nonsense, 1) for nonsense in ("0", "", "-7", "soon", "nan", "²", "Fri, 99 Dec 2030 23:59:59 GMT")),
    ],
)
def test_retry_after_puts_the_next_try_off(relay, clock, caplog, header, pause):
    if isinstance(header, timedelta):
        header = http_date((clock.time + header).timestamp())
    relay.refusal = 429, {"Retry-After": header}
    assert pauses_after_a_try(clock) == [pause] and "failed (429)" in caplog.text


def test_a_410_ends_the_tries(relay, clock, caplog):
    relay.refusal = 410, {"Retry-After": "5"}
    assert pauses_after_a_try(clock) == [] and "failed (410) and is given up" in caplog.text


def test_news_that_is_a_day_old_is_not_posted(relay, clock, caplog):
    clock.run_without_ticking(24 * 3600)
    assert pauses_after_a_try(clock) == relay.attempts == [] and "(expired)" in caplog.text

"""Background work goes on, whatever it raises, and says what went wrong."""

import asyncio

import pytest
from django.db import connections

from common.runtime import lanes, tasks


@pytest.fixture(autouse=True)
async def no_task_is_left():
    yield
    for task in tasks._running:
        task.cancel()


def fail():
    raise ZeroDivisionError


async def test_a_task_that_fails_is_logged(caplog):
    async def doomed():
        fail()

    await asyncio.wait([tasks.spawn(doomed())], timeout=30)
    assert "doomed failed" in caplog.text and "ZeroDivisionError" in caplog.text


async def test_a_call_that_fails_keeps_no_other_from_the_loop():
    mailbox, done = tasks.Mailbox(asyncio.get_running_loop()), asyncio.Future()
    mailbox.post(fail)
    mailbox.post(done.set_result, True)
    assert await asyncio.wait_for(done, 30)


async def test_a_lanes_thread_outlives_a_connection_that_will_not_close(monkeypatch):
    monkeypatch.setattr(connections, "close_all", fail)
    lane = lanes.Lane("test", 1, seldom=True)
    assert [await asyncio.wait_for(lanes.run(abs, -n, lane=lane), 30) for n in (1, 2)] == [1, 2]

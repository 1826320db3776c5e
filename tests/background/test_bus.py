import asyncio

from django.db import transaction

from common.runtime.bus import Bus


async def delivered():
    await asyncio.sleep(0)


async def test_a_listener_that_fails_stops_no_other_and_one_that_has_left_hears_nothing():
    (bus := Bus()).start()
    heard = []
    bus.subscribe("numbers", int), bus.subscribe("words", heard.append)
    bus.publish("numbers", "no number"), bus.publish("words", "first")
    await delivered()
    bus.unsubscribe("words")
    bus.publish("words", "second")
    await delivered()
    assert heard == ["first"]


def test_a_message_waits_for_the_commit(handler, database):
    async def listen():
        bus.start()
        bus.subscribe("topic", heard.append)

    bus, heard = Bus(), []
    handler.run(listen())
    for message in ("undone", "committed"):
        with transaction.atomic():
            bus.publish_on_commit("topic", message)
            transaction.set_rollback(message == "undone")
    handler.run(delivered())
    assert heard == ["committed"]

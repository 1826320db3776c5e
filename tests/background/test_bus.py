import asyncio
from datetime import timedelta
from typing import NamedTuple

import pytest
from django.db import transaction

from accounts import player_stream
from common import times
from common.runtime.bus import Bus


class Note(NamedTuple):
    text: str

    def encode(self):
        return self.text

    @classmethod
    def decode(cls, message):
        return cls(message)


class Poke(Note):
    pass


@pytest.fixture
def bus(monkeypatch):
    monkeypatch.setattr(player_stream, "bus", bus := Bus())
    monkeypatch.setattr(player_stream, "_streams", [])
    return bus


async def delivered():
    await asyncio.sleep(0)


async def test_a_topic_takes_any_number_of_listeners_and_each_leaves_alone(bus):
    bus.start()
    first, second = [], []
    for listener in (first.append, int, second.append):
        bus.subscribe("topic", listener)
    bus.publish("topic", "no number")
    await delivered()
    bus.unsubscribe("topic", first.append)
    bus.publish("topic", "2")
    await delivered()
    assert (first, second) == (["no number"], ["no number", "2"])


def test_news_reaches_its_players_listeners_of_its_type_after_the_commit(bus, handler, database):
    async def listen():
        bus.start()
        return [feed.listen(player, heard[name].append) for name, (feed, player) in listeners.items()]

    notes, pokes = player_stream.Stream("note", Note, lambda *_: []), player_stream.Stream("poke", Poke, lambda *_: [])
    listeners = {"phone": (notes, "ana"), "tablet": (notes, "ana"), "pokes": (pokes, "ana"), "bia": (notes, "bia")}
    heard = {name: [] for name in listeners}
    stop_phone, *_ = handler.run(listen())
    with transaction.atomic():
        notes.publish("ana", Note("never committed"))
        transaction.set_rollback(True)
    notes.publish("ana", Note("first"))
    handler.run(delivered())
    stop_phone()
    notes.publish("ana", Note("second"))
    pokes.publish("ana", Poke("hey"))
    handler.run(delivered())
    assert heard == {"phone": [("first",)], "tablet": [("first",), ("second",)], "pokes": [("hey",)], "bia": []}
    assert type(heard["pokes"][0]) is Poke


async def test_the_database_makes_up_for_lost_news_even_if_it_was_committed_late(bus):
    stored = [("ana", times.now() - timedelta(seconds=age), Note(str(age))) for age in (5, 60)]
    stored.append(("bia", times.now(), Note("not for Ana")))
    feed = player_stream.Stream(
        "note", Note, lambda players, since: [(p, news) for p, at, news in stored if p in players and at >= since]
    )
    heard = []
    feed.listen("ana", lambda news: 1 / 0)
    feed.listen("ana", heard.append)
    await feed.poll()
    assert heard == [Note("5")]

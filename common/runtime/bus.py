"""Publish and subscribe. A message may be lost, so every listener also reads the database now and then."""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING

from django.conf import settings

from common.db import database
from common.runtime import lanes, tasks

if TYPE_CHECKING:
    from common.runtime.redis_link import RedisLink

Listener = Callable[[str], None]


class Bus:
    """Each topic has one listener here, on the event loop. An empty message means that some may have been missed."""

    def __init__(self) -> None:
        self._listeners: dict[str, Listener] = {}
        self._mailbox: tasks.Mailbox | None = None
        self.link: RedisLink | None = None

    def start(self) -> None:
        """A process that never starts the bus, such as a management command, publishes nothing."""
        self._mailbox = tasks.mailbox_of(asyncio.get_running_loop())
        if settings.REDIS_URL:
            from common.runtime.redis_link import RedisLink

            self.link = RedisLink(settings.REDIS_URL, self._listeners, self._deliver)
            tasks.spawn(self.link.run())

    def subscribe(self, topic: str, listener: Listener) -> None:
        self._listeners[topic] = listener
        if self.link:
            self.link.subscribe(topic)

    def unsubscribe(self, topic: str) -> None:
        del self._listeners[topic]
        if self.link:
            self.link.unsubscribe(topic)

    def publish(self, topic: str, message: str) -> None:
        """To every process, from any thread."""
        if self._mailbox and (self.link or topic in self._listeners):
            # Quick work is about to wake the loop with its result.
            self._mailbox.post(self._spread, topic, message, wake=not lanes.is_quick())

    def publish_on_commit(self, topic: str, message: str) -> None:
        database.after_commit(lambda: self.publish(topic, message))

    def tell_others(self, topic: str, message: str) -> None:
        """To the other processes, from the event loop."""
        if self.link:
            self.link.publish(topic, message)

    def _spread(self, topic: str, message: str) -> None:
        self.tell_others(topic, message)
        self._deliver(topic, message)

    def _deliver(self, topic: str, message: str) -> None:
        if listener := self._listeners.get(topic):
            with tasks.surviving(f"A message on {topic}"):
                listener(message)


bus = Bus()

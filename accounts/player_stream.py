"""A player's stream: news for them alone, in whichever process they listen.

The bus is the quick way, and may lose a message. So the database is also asked what has happened lately, and a listener
must not mind hearing something twice.
"""

from collections.abc import Callable, Collection, Iterable
from datetime import datetime, timedelta
from typing import Generic, Protocol, Self, TypeVar

from common import times
from common.db.chunks import batches
from common.runtime import lanes, tasks
from common.runtime.bus import bus

POLL_SECONDS = 2
# How much older than its commit news may be dated, by a slow transaction or another server's clock.
LATENESS = timedelta(seconds=10)


class News(Protocol):
    def encode(self) -> str: ...

    @classmethod
    def decode(cls, message: str) -> Self: ...


N = TypeVar("N", bound=News)


class Stream(Generic[N]):
    """One type of news. Each has its own topics, so that a server never hears a type that it does not know.

    `stored` finds in the database what some players were sent since a time, as (player, news).
    """

    def __init__(
        self, prefix: str, kind: type[N], stored: Callable[[Collection[str], datetime], Iterable[tuple[str, N]]]
    ) -> None:
        self._prefix, self._kind, self._stored = prefix, kind, stored
        self._listeners: dict[str, list[Callable[[N], None]]] = {}
        self._polled_at = times.now()
        _streams.append(self)

    def topic(self, player: str) -> str:
        return f"{self._prefix}:{player}"

    def publish(self, player: str, news: N) -> None:
        """Once what it tells of is committed."""
        bus.publish_on_commit(self.topic(player), news.encode())

    def listen(self, player: str, listener: Callable[[N], None]) -> Callable[[], None]:
        """On the event loop. Call what this returns to stop."""

        def hear(message: str) -> None:
            if message:
                listener(self._kind.decode(message))

        def stop() -> None:
            bus.unsubscribe(self.topic(player), hear)
            self._listeners[player].remove(listener)
            if not self._listeners[player]:
                del self._listeners[player]

        bus.subscribe(self.topic(player), hear)
        self._listeners.setdefault(player, []).append(listener)
        return stop

    async def poll(self) -> None:
        now = times.now()
        for batch in batches([*self._listeners]):
            for player, news in await lanes.run(self._read, batch, lane=lanes.UPKEEP):
                for listener in tuple(self._listeners.get(player, ())):
                    with tasks.surviving(f"Passing on a {self._kind.__name__}"):
                        listener(news)
        self._polled_at = now

    def _read(self, players: Collection[str]) -> list[tuple[str, N]]:
        return [*self._stored(players, self._polled_at - LATENESS)]


_streams: list[Stream] = []


def start() -> None:
    tasks.every(POLL_SECONDS, _poll_streams)


async def _poll_streams() -> None:
    for stream in _streams:
        with tasks.surviving("Making up for lost news"):
            await stream.poll()

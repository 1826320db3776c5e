"""Pass a player's new notices to one of their sockets, each once."""

import asyncio
from collections.abc import Collection

from cachetools import TTLCache

from accounts.notices import inbox
from accounts.player_stream import LATENESS
from common import times
from common.api.parsing import Json
from common.runtime import lanes, tasks
from games.live.send_queue import SendQueue, encode

# A client that is sent more than this within a few seconds reads the rest from its inbox.
MOST_AT_ONCE = 1000


class NoticeReader:
    """Without `language`, notices are worded in the player's."""

    def __init__(self, player: str, send_queue: SendQueue, language: str | None) -> None:
        self._player, self._send_queue, self._language = player, send_queue, language
        self._told: TTLCache[str, bool] = TTLCache(MOST_AT_ONCE, 600)
        self._unread: set[str] = set()
        self._reading: asyncio.Task[None] | None = None
        self._opened = False

    def earlier(self) -> list[str]:
        """In a lane, for `open`."""
        return [arrival.entry for _, arrival in inbox.arrivals_for([self._player], times.now() - 2 * LATENESS)]

    def open(self, earlier: Collection[str]) -> None:
        self._told.update((entry, True) for entry in earlier)
        self._unread.difference_update(earlier)
        self._opened = True
        self.read()

    def close(self) -> None:
        if self._reading:
            self._reading.cancel()

    def hear(self, arrival: inbox.Arrival) -> None:
        if arrival.entry not in self._told and len(self._unread) < MOST_AT_ONCE:
            self._unread.add(arrival.entry)
            self.read()

    def read(self) -> None:
        if self._unread and self._opened and self._reading is None:
            self._reading = tasks.spawn(self._read())

    async def _read(self) -> None:
        with tasks.surviving("Reading a player's notices"):
            while entries := [*self._unread]:
                for notice in await lanes.run(self._show, entries):
                    self._send_queue.put(encode({"type": "notice", "notice": notice}))
                self._told.update((entry, True) for entry in entries)
                self._unread.difference_update(entries)
        self._reading = None

    def _show(self, entries: Collection[str]) -> list[Json]:
        return inbox.show([*inbox.of(self._player).filter(id__in=entries).order_by("created_at", "id")], self._language)

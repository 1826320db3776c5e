"""Follow all of one player's matches, their inbox, and what else of theirs changes."""

import asyncio
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from itertools import chain
from typing import NamedTuple

import orjson
from cachetools import LRUCache

from accounts import store
from accounts.notices import inbox
from accounts.notices import store as notice_store
from accounts.services import changes
from common import times
from common.api.parsing import Json
from common.db.chunks import batches
from common.errors import RateLimited, Unauthenticated
from common.runtime import lanes, tasks
from common.runtime.bus import bus
from common.text import languages
from games.engine.state import UNFINISHED
from games.live.hub import POLL_SECONDS, hub
from games.live.retries import Retries
from games.live.send_queue import encode
from games.live.sockets import Socket
from games.services import present, queries, updates
from games.services.updates import Update
from games.store import lookups
from games.store.log import Unreadable

# How much older than its commit a change may be dated, by a slow transaction or another server's clock.
LATENESS = timedelta(seconds=10)
# A client that is sent more notices than this within a few seconds reads the rest from its inbox.
MOST_NOTICES = 1000


class Interest:
    """Follows one unfinished match for a socket."""

    is_at_the_table = False

    def __init__(self, socket: "PlayerSocket", match: Json) -> None:
        self.socket, self.send_queue, self.version = socket, socket.send_queue, match["version"]
        self.room = hub.enter_room(match["id"])
        self.room.add(self)
        hub.check_soon(self.room)

    def show(self, update: Update) -> None:
        self.version = update.version
        if self.socket.player in update.members:
            self.socket.tell(orjson.loads(update.frame)["match"])
        else:
            self.socket.unfollow(self.room.match_id)
            self.socket.hear_of_match(self.room.match_id, update.version)


class PlayerSocket(Socket):
    """Rooms bring the moves. The player's own topics say which other matches, and which notices, to read."""

    route = "/ws/v1/me"
    retries = Retries()
    player = ""

    async def enter(self) -> None:
        if self.caller is None:
            raise Unauthenticated
        self.interests: dict[str, Interest] = {}
        # The matches' versions and the notices that the client has, and the ids of those that are still to be read.
        self.known: LRUCache[str, int] = LRUCache(256)
        self.told: LRUCache[str, bool] = LRUCache(MOST_NOTICES)
        self.new_matches: set[str] = set()
        self.new_notices: set[str] = set()
        # The ids of the changes that it has heard of, and the kinds that are still to be sent.
        self.heard: LRUCache[str, bool] = LRUCache(256)
        self.changed: set[str] = set()
        self.reading: asyncio.Task[None] | None = None
        self.opened = False
        self.player = self.caller.player
        player_sockets.add(self)
        old, matches = await self.run(self._load)
        self.send_queue.put(encode({"type": "matches", "matches": matches}))
        self.told.update((notice, True) for _, notice in old.notices)
        self.known.update((match_id, version) for _, match_id, version in old.matches)
        self.heard.update((change, True) for _, change, _ in old.changes)
        for match in matches:
            self._follow(match)
        self.opened = True
        self.read()

    def leave(self) -> None:
        if self.player:
            player_sockets.remove(self)
            if self.reading:
                self.reading.cancel()
            for match_id in tuple(self.interests):
                self.unfollow(match_id)

    def heartbeat(self) -> None:
        if self.player and self.opened:
            self.send_queue.put(encode({"type": "heartbeat"}))

    def hear_of_match(self, match_id: str, version: int) -> None:
        if interest := self.interests.get(match_id):
            interest.room.expect(version)
        elif version > self.known.get(match_id, 0):
            self.new_matches.add(match_id)
            self.read()

    def hear_of_notice(self, notice: str) -> None:
        if notice not in self.told and len(self.new_notices) < MOST_NOTICES:
            self.new_notices.add(notice)
            self.read()

    def hear_of_change(self, change: str, what: str) -> None:
        """It is sent by the next `read`, so that many of one kind make one frame."""
        if change not in self.heard:
            self.heard[change] = True
            self.changed.add(what)

    def read(self) -> None:
        if not self.opened:
            return
        while self.changed:
            self._say_changed(self.changed.pop())
        if (self.new_matches or self.new_notices) and self.reading is None:
            self.reading = tasks.spawn(self._read())

    def tell(self, match: Json) -> None:
        self.send_queue.put(encode({"type": "match", "match": match}))
        self._follow(match)

    def unfollow(self, match_id: str) -> None:
        if interest := self.interests.pop(match_id, None):
            interest.room.followers.discard(interest)
            hub.leave_room(interest.room)

    def _say_changed(self, what: str) -> None:
        self.send_queue.put(encode({"type": "changed", "what": what}))

    def _follow(self, match: Json) -> None:
        self.known[match["id"]] = match["version"]
        members = [match["host"], *(seat["player"] for seat in match["seats"])]
        if match["status"] not in UNFINISHED or self.player not in members:
            self.unfollow(match["id"])
        elif match["id"] not in self.interests:
            self.interests[match["id"]] = Interest(self, match)

    async def _read(self) -> None:
        """After a failure, the next poll tries again."""
        with tasks.surviving("Reading for a player's socket"), suppress(RateLimited):
            while self.new_matches or self.new_notices:
                await (self._read_notices() if self.new_notices else self._read_match(self.new_matches.pop()))
        self.reading = None

    async def _read_match(self, match_id: str) -> None:
        try:
            match = await self.run(queries.last_seen_by, self.player, match_id)
        except Unreadable:
            return
        except Exception:
            self.new_matches.add(match_id)
            raise
        if match_id not in self.interests and match["version"] > self.known.get(match_id, 0):
            self.tell(match)

    async def _read_notices(self) -> None:
        heard = [*self.new_notices]
        unsent = [notice for notice in heard if notice not in self.told]
        for notice in await self.run(self._show_notices, unsent):
            self.send_queue.put(encode({"type": "notice", "notice": notice}))
        if unsent:
            self._say_changed("inbox")
        self.told.update((notice, True) for notice in heard)
        self.new_notices.difference_update(heard)

    def _show_notices(self, ids: list[str]) -> list[Json]:
        return inbox.show(
            notice_store.some(self.player, ids), languages.asked_for(self.header(b"accept-language") or "")
        )

    def _load(self) -> tuple["Lately", list[Json]]:
        """The first came before the socket, and must not be sent when the next polls find it."""
        return _lately([self.player], times.now() - 2 * LATENESS), present.show_many(queries.unfinished(self.player))


class PlayerSockets:
    """The `me` sockets in this process. The bus may lose a message, so the database is polled for them too."""

    def __init__(self) -> None:
        self._of: dict[str, set[PlayerSocket]] = {}
        self._polled_at = times.now()

    def start(self) -> None:
        tasks.every(POLL_SECONDS, self._poll)

    def add(self, socket: PlayerSocket) -> None:
        if socket.player not in self._of:
            bus.subscribe(updates.player_topic(socket.player), partial(self._hear_of_match, socket.player))
            bus.subscribe(inbox.topic(socket.player), partial(self._hear_of_notice, socket.player))
            bus.subscribe(changes.topic(socket.player), partial(self._hear_of_change, socket.player))
        self._of.setdefault(socket.player, set()).add(socket)

    def remove(self, socket: PlayerSocket) -> None:
        self._of[socket.player].remove(socket)
        if not self._of[socket.player]:
            del self._of[socket.player]
            bus.unsubscribe(updates.player_topic(socket.player))
            bus.unsubscribe(inbox.topic(socket.player))
            bus.unsubscribe(changes.topic(socket.player))

    def _hear_of_match(self, player: str, message: str) -> None:
        for socket in self._of.get(player, ()) if message else ():
            match_id, version, *_ = message.split()
            socket.hear_of_match(match_id, int(version))

    def _hear_of_notice(self, player: str, message: str) -> None:
        for socket in self._of.get(player, ()) if message else ():
            socket.hear_of_notice(message.split()[0])

    def _hear_of_change(self, player: str, message: str) -> None:
        for socket in self._of.get(player, ()) if message else ():
            socket.hear_of_change(*message.split()[:2])
            socket.read()

    async def _poll(self) -> None:
        now = times.now()
        for batch in batches([*self._of]):
            found = await lanes.run(_lately, batch, self._polled_at - LATENESS, lane=lanes.UPKEEP)
            for player, notice in found.notices:
                self._hear_of_notice(player, notice)
            for player, match_id, version in found.matches:
                self._hear_of_match(player, f"{match_id} {version}")
            for player, change, what in found.changes:
                for socket in self._of.get(player, ()):
                    socket.hear_of_change(change, what)
        self._polled_at = now
        for socket in chain(*self._of.values()):
            socket.read()


class Lately(NamedTuple):
    """Each row begins with its player."""

    notices: list[tuple[str, str]]
    matches: list[tuple[str, str, int]]
    changes: list[tuple[str, str, str]]


def _lately(players: list[str], since: datetime) -> Lately:
    return Lately(notice_store.arrivals(players, since), lookups.changed(players, since), store.changes(players, since))


player_sockets = PlayerSockets()

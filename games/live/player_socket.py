"""Follow all of one player's matches, and their inbox."""

import asyncio
from collections.abc import Callable

import orjson
from cachetools import LRUCache

from accounts import player_stream
from accounts.notices import inbox
from accounts.player_stream import LATENESS
from common import times
from common.api.parsing import Json
from common.errors import Unauthenticated
from common.runtime import lanes, tasks
from common.text import languages
from games.engine.state import UNFINISHED
from games.live.hub import POLL_SECONDS, hub
from games.live.notice_reader import NoticeReader
from games.live.send_queue import encode
from games.live.sockets import Socket
from games.services import present, queries, updates
from games.services.updates import Update
from games.store.log import Unreadable


class Interest:
    """Follows one unfinished match for a socket."""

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
            self.socket.notice(self.room.match_id, update.version)


class PlayerSocket(Socket):
    """Rooms bring the moves. The player's stream brings news of matches that are not being followed."""

    route = "/ws/v1/me"
    player = ""

    async def enter(self) -> None:
        if self.caller is None:
            raise Unauthenticated
        self.interests: dict[str, Interest] = {}
        self.known: LRUCache[str, int] = LRUCache(256)
        self.unread: set[str] = set()
        self.reading: asyncio.Task[None] | None = None
        self.opened = False
        self.player = self.caller.player
        self.notices = NoticeReader(
            self.player, self.send_queue, languages.asked_for(self.header(b"accept-language") or "")
        )
        player_sockets.add(self)
        old_notices, lately, matches = await lanes.run(self._load, has_left=self.has_left)
        self.send_queue.put(encode({"type": "matches", "matches": matches}))
        self.known.update(lately)
        for match in matches:
            self._follow(match)
        self.opened = True
        self.read_news()
        self.notices.open(old_notices)

    def leave(self) -> None:
        if self.player:
            player_sockets.remove(self)
            self.notices.close()
            if self.reading:
                self.reading.cancel()
            for match_id in tuple(self.interests):
                self.unfollow(match_id)

    def heartbeat(self) -> None:
        if self.player and self.opened:
            self.send_queue.put(encode({"type": "heartbeat"}))

    def notice(self, match_id: str, version: int) -> None:
        if interest := self.interests.get(match_id):
            interest.room.expect(version)
        elif version > self.known.get(match_id, 0):
            self.unread.add(match_id)
            self.read_news()

    def read_news(self) -> None:
        if self.unread and self.opened and self.reading is None:
            self.reading = tasks.spawn(self._read_news())

    def tell(self, match: Json) -> None:
        self.send_queue.put(encode({"type": "match", "match": match}))
        self._follow(match)

    def unfollow(self, match_id: str) -> None:
        if interest := self.interests.pop(match_id, None):
            interest.room.followers.discard(interest)
            hub.leave_room(interest.room)

    def _follow(self, match: Json) -> None:
        self.known[match["id"]] = match["version"]
        members = [match["host"], *(seat["player"] for seat in match["seats"])]
        if match["status"] not in UNFINISHED or self.player not in members:
            self.unfollow(match["id"])
        elif match["id"] not in self.interests:
            self.interests[match["id"]] = Interest(self, match)

    async def _read_news(self) -> None:
        with tasks.surviving("Reading a player's matches"):
            while self.unread:
                match_id = self.unread.pop()
                try:
                    match = await lanes.run(queries.last_seen_by, self.player, match_id)
                except Unreadable:
                    continue
                except Exception:
                    self.unread.add(match_id)
                    raise
                if match_id not in self.interests and match["version"] > self.known.get(match_id, 0):
                    self.tell(match)
        self.reading = None

    def _load(self) -> tuple[list[str], dict[str, int], list[Json]]:
        """The first two came before the socket, and the streams will yet find them."""
        old_notices = self.notices.earlier()
        lately = updates.changes_for([self.player], times.now() - 2 * LATENESS)
        versions = {change.match_id: change.version for _, change in lately}
        return old_notices, versions, present.show_many(queries.unfinished(self.player))


class PlayerSockets:
    """The `me` sockets in this process, each with the streams that it listens to."""

    def __init__(self) -> None:
        self._stops: dict[PlayerSocket, list[Callable[[], None]]] = {}

    def start(self) -> None:
        player_stream.start()
        tasks.every(POLL_SECONDS, self._retry_reading)

    def add(self, socket: PlayerSocket) -> None:
        self._stops[socket] = [
            updates.match_changes.listen(socket.player, lambda change: socket.notice(*change)),
            inbox.arrivals.listen(socket.player, socket.notices.hear),
        ]

    def remove(self, socket: PlayerSocket) -> None:
        for stop in self._stops.pop(socket):
            stop()

    async def _retry_reading(self) -> None:
        for socket in self._stops:
            socket.read_news()
            socket.notices.read()


player_sockets = PlayerSockets()

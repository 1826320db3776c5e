"""One hub in each process. It subscribes once for each match, and looks after every open socket."""

import time
from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from functools import partial
from typing import Protocol

from django.conf import settings

from accounts.services.auth import devices
from accounts.services.auth.devices import Caller
from common import limits, metrics
from common.db.chunks import batches
from common.errors import RateLimited, Unavailable, gettext_noop
from common.runtime import lanes, tasks
from common.runtime.bus import bus
from games.live.rooms import Room
from games.live.send_queue import SendQueue, encode
from games.services import queries, updates
from games.services.play import reactions
from games.store import log

HEARTBEAT_AFTER = 20
# Broadcasts can be lost, so this often the database is asked what they would have said.
POLL_SECONDS = 2


class Client(Protocol):
    caller: Caller | None
    address: str
    send_queue: SendQueue

    def heartbeat(self) -> None: ...


class Hub:
    def __init__(self) -> None:
        self.clients: set[Client] = set()
        self.rooms: dict[str, Room] = {}
        self._sockets_of: Counter[str] = Counter()
        self._unsure: set[str] = set()
        self._deadlines_shown_for: datetime | None = None
        self._stopping = False

    def start(self) -> None:
        bus.subscribe(devices.REVOKED_TOPIC, self._hear_revoked)
        bus.subscribe(reactions.TOPIC, self._hear_reaction)
        tasks.every(0.5, self._send_heartbeats)
        tasks.every(0.1, self._check_unsure)
        tasks.every(POLL_SECONDS, self._poll_matches)
        tasks.every(POLL_SECONDS, self._poll_devices)

    def stop(self) -> None:
        self._stopping = True
        for client in self.clients:
            client.send_queue.close(_stopping())

    def register(self, client: Client) -> None:
        if self._stopping:
            raise _stopping()
        quotas = _quotas(client)
        if settings.RATE_LIMITS and any(self._sockets_of[owner] >= most for owner, most in quotas.items()):
            raise RateLimited(10, gettext_noop("This account or address has too many sockets open. Close one first."))
        self.clients.add(client)
        self._sockets_of.update(quotas.keys())
        metrics.SOCKETS.inc()

    def unregister(self, client: Client) -> None:
        if client in self.clients:
            self.clients.remove(client)
            metrics.SOCKETS.dec()
            for owner in _quotas(client):
                self._sockets_of[owner] -= 1
                if not self._sockets_of[owner]:
                    del self._sockets_of[owner]

    def enter_room(self, match_id: str) -> Room:
        """Enter a room before reading the match, so that no change falls between the two."""
        if (room := self.rooms.get(match_id)) is None:
            room = self.rooms[match_id] = Room(match_id)
            bus.subscribe(updates.topic(match_id), partial(self._hear, room))
        room.users += 1
        return room

    def leave_room(self, room: Room) -> None:
        room.users -= 1
        if not room.users:
            del self.rooms[room.match_id]
            bus.unsubscribe(updates.topic(room.match_id))

    def check_soon(self, room: Room) -> None:
        """The room may have missed a broadcast."""
        self._unsure.add(room.match_id)

    def show_new_deadlines(self, resumed_at: datetime) -> None:
        """After an outage deadlines move, with no event. The clock calls this at each tick, so a failure is retried."""
        if resumed_at != self._deadlines_shown_for:
            self._deadlines_shown_for = resumed_at
            tasks.spawn(self._show_new_deadlines([*self.rooms]))

    async def _show_new_deadlines(self, match_ids: list[str]) -> None:
        with tasks.surviving("Showing new deadlines"):
            for batch in batches(match_ids):
                for outcome in await lanes.run(queries.extended, batch):
                    if room := self.rooms.get(outcome.match.id):
                        room.show(updates.Update.of(outcome))
            return
        self._deadlines_shown_for = None

    def _hear(self, room: Room, message: str) -> None:
        if message:
            room.hear(message)
        else:
            self.check_soon(room)

    def _hear_reaction(self, message: str) -> None:
        if message and (room := self.rooms.get(message.split()[0])):
            _, seat, reaction, *_ = message.split()
            room.pass_on(encode({"type": "reaction", "seat": int(seat), "reaction": reaction}))

    async def _send_heartbeats(self) -> None:
        silent_since = time.monotonic() - HEARTBEAT_AFTER
        for client in self.clients:
            if client.send_queue.last_put <= silent_since:
                client.heartbeat()

    async def _check_unsure(self) -> None:
        unsure, self._unsure = self._unsure, set()
        await self._check_versions(unsure)

    async def _poll_matches(self) -> None:
        await self._check_versions(self.rooms)

    async def _check_versions(self, match_ids: Iterable[str]) -> None:
        for batch in batches([*match_ids]):
            known = {room: room.version for match_id in batch if (room := self.rooms.get(match_id))}
            stored = await lanes.run(log.versions, batch, lane=lanes.UPKEEP)
            for room, version in known.items():
                if stored.get(room.match_id, version) < version:
                    room.rewind()
                room.expect(stored.get(room.match_id, 0))

    def _hear_revoked(self, message: str) -> None:
        tasks.spawn(self._poll_devices(set(message.split())))

    async def _poll_devices(self, among: set[str] | None = None) -> None:
        connected = {client.caller.device for client in self.clients if client.caller}
        for batch in batches(connected if among is None else connected & among):
            with tasks.surviving("Checking tokens"):
                refused = await lanes.run(devices.refused, batch, lane=lanes.UPKEEP)
                for client in self.clients if refused else ():
                    if client.caller and (problem := refused.get(client.caller.device)):
                        client.send_queue.close(problem)


def _quotas(client: Client) -> dict[str, int]:
    account = {client.caller.player: limits.SOCKETS_FOR_AN_ACCOUNT} if client.caller else {}
    return account | {client.address: limits.SOCKETS_FOR_AN_ADDRESS}


def _stopping() -> Unavailable:
    return Unavailable(gettext_noop("This server is stopping. Connect again with 'after' to resume."))


hub = Hub()

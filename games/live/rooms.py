"""Everyone in this process who follows one match."""

import asyncio
from typing import Protocol

from common.errors import Unavailable, gettext_noop
from common.runtime import lanes, tasks
from games.live.send_queue import SendQueue
from games.services import queries
from games.services.updates import Update
from games.store.log import Unreadable


class Follower(Protocol):
    version: int
    send_queue: SendQueue
    # Whether its socket is this match's own, and not one that follows all of a player's matches.
    is_at_the_table: bool

    def show(self, update: Update) -> None:
        """Take an update that starts at `version`, and move `version` on."""


class Room:
    """Broadcasts are the quick way. Whoever they leave behind is caught up from the log."""

    __slots__ = ("_catching_up", "followers", "match_id", "users", "version")

    def __init__(self, match_id: str) -> None:
        self.match_id = match_id
        self.followers: set[Follower] = set()
        self.users = 0
        self.version = 0
        self._catching_up: asyncio.Task[None] | None = None

    def add(self, follower: Follower) -> None:
        self.followers.add(follower)
        if follower.version != self.version:
            self.expect(follower.version)

    def hear(self, message: str) -> None:
        update = Update.decode(message)
        self.show(update)
        self.expect(update.version)

    def expect(self, version: int) -> None:
        """The log is known to have reached this version."""
        self.version = max(self.version, version)
        if self._catching_up is None and self._versions_behind():
            self._catching_up = tasks.spawn(self._catch_up())

    def rewind(self) -> None:
        """The log has become shorter, by a restore or a failover. What the followers hold no longer leads to it."""
        self._dismiss(Unavailable(gettext_noop("The database was restored. Load the match again.")))

    def _dismiss(self, reason: Unavailable) -> None:
        for follower in self.followers:
            follower.send_queue.close(reason)
        self.followers.clear()
        self.version = 0

    def show(self, update: Update) -> None:
        for follower in tuple(self.followers):
            if follower.version == update.after:
                follower.show(update)

    def pass_on(self, frame: str) -> None:
        """Send a frame that is not stored to the match's own sockets."""
        for follower in self.followers:
            if follower.is_at_the_table:
                follower.send_queue.put(frame)

    def _versions_behind(self) -> set[int]:
        return {follower.version for follower in self.followers if follower.version < self.version}

    async def _catch_up(self) -> None:
        # After a failure, the hub's next poll tries again.
        with tasks.surviving(f"Catching up on match {self.match_id}"):
            while behind := self._versions_behind():
                expected = self.version
                try:
                    updates = await lanes.run(_updates_since, self.match_id, behind, rank=lanes.Rank.MOVE)
                except Unreadable as problem:
                    self._dismiss(problem)  # Another server may do better.
                    break
                for update in updates:
                    if update.version > update.after:
                        self.show(update)
                if updates[0].version < expected:
                    break  # The hub's next poll will rewind the room.
                self.version = max(self.version, updates[0].version)
        self._catching_up = None


def _updates_since(match_id: str, versions: set[int]) -> list[Update]:
    return [Update.of(outcome) for outcome in queries.since(match_id, versions).values()]

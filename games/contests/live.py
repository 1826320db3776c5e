"""Tell those who watch a contest when to read it again.

A board's end writes and broadcasts nothing for this. Each process looks at the contests that it has watchers for.
"""

import time
from collections.abc import Collection
from typing import Any

from common.db.chunks import batches
from common.errors import NotFound
from common.runtime import lanes, tasks
from games.contests import store
from games.live.hub import POLL_SECONDS
from games.live.send_queue import encode
from games.live.sockets import Socket

# Each frame makes its client read the standings, so a crowd is told less often: one second for this many people.
PEOPLE_A_SECOND, LONGEST_PAUSE = 100, 60
_CHANGED = encode({"type": "changed", "what": "contest"})
# How many have begun, and then whatever else tells one state of a contest from another.
Summary = tuple[Any, ...]


class ContestSocket(Socket):
    route = "/ws/v1/contests/{id}"
    contest = ""
    seen: Summary = ()
    told_at = 0.0

    async def enter(self) -> None:
        contest = self.scope["url_route"]["kwargs"]["id"].lower()
        known = _watched.get(contest)
        summary = known.summary if known else (await self.run(_summaries, [contest])).get(contest)
        if summary is None:
            raise NotFound
        self.contest = contest
        _watched.setdefault(contest, Watched(summary)).sockets.add(self)
        self.tell(summary)

    def leave(self) -> None:
        if watched := _watched.get(self.contest):
            watched.sockets.discard(self)
            if not watched.sockets:
                del _watched[self.contest]

    def heartbeat(self) -> None:
        self.send_queue.put(encode({"type": "heartbeat"}))

    def tell(self, summary: Summary) -> None:
        self.seen, self.told_at = summary, time.monotonic()
        self.send_queue.put(_CHANGED)


class Watched:
    def __init__(self, summary: Summary) -> None:
        self.summary, self.read_at = summary, time.monotonic()
        self.sockets: set[ContestSocket] = set()

    def has_rested(self, since: float) -> bool:
        people = max(self.summary[0], len(self.sockets))
        return time.monotonic() - since >= min(people / PEOPLE_A_SECOND, LONGEST_PAUSE)


_watched: dict[str, Watched] = {}


def start() -> None:
    tasks.every(POLL_SECONDS, _poll)


async def _poll() -> None:
    for batch in batches([contest for contest, watched in _watched.items() if watched.has_rested(watched.read_at)]):
        for contest, summary in (await lanes.run(_summaries, batch, lane=lanes.UPKEEP)).items():
            if watched := _watched.get(contest):
                watched.summary, watched.read_at = summary, time.monotonic()
    for watched in _watched.values():
        for socket in watched.sockets:
            if socket.seen != watched.summary and watched.has_rested(socket.told_at):
                socket.tell(watched.summary)


def _summaries(contests: Collection[str]) -> dict[str, Summary]:
    sums = store.sums(contests)
    return {str(one.id): (*sums.get(str(one.id), [0]), one.status) for one in store.contests(contests)}

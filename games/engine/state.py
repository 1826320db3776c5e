"""A match, as its events leave it. The secret is no part of it until an event reveals it."""

from datetime import datetime, timedelta
from typing import NamedTuple

from games.engine.events import ContestBoard, Place
from games.engine.rules import Limits, Rules, Tiles

STATUSES = ("waiting", "playing", "finished", "cancelled", "voided")
UNFINISHED = ("waiting", "playing")
MAX_SEATS = 64
MAX_BOTS = 3

PUBLIC_WAIT = timedelta(hours=1)
INVITED_WAIT = timedelta(weeks=1)
IDLE_LIMIT = timedelta(days=30)
CLAIM_WAIT = timedelta(days=3)
LONGEST_FRESH_CLOCK = 60


def todays_limits() -> Limits:
    waits = (int(wait.total_seconds()) for wait in (PUBLIC_WAIT, INVITED_WAIT, IDLE_LIMIT))
    return Limits._make([*waits, MAX_SEATS, MAX_BOTS])


class Seat(NamedTuple):
    number: int
    kind: str
    player: str | None
    level: str | None
    open: Tiles
    score: int | None = None
    wins: int = 0
    resigned: bool = False
    held_for: str | None = None
    rolls: int = 0  # in all rounds

    @property
    def place(self) -> Place:
        return Place(self.number, self.kind, self.player, self.level)


class Turn(NamedTuple):
    """`dice` is empty until the seat has rolled. The clock runs from `since`."""

    seat: int
    since: datetime
    dice: tuple[int, ...] = ()


class Result(NamedTuple):
    winners: tuple[int, ...]
    reason: str


class Match(NamedTuple):
    id: str
    version: int
    created_at: datetime
    updated_at: datetime
    rules: Rules
    seats: tuple[Seat, ...]
    visibility: str
    clock_seconds: int | None
    quick: bool
    host: str | None
    commitment: str
    status: str = "waiting"
    rated: bool = False
    round: int = 1
    turn: Turn | None = None
    rolls: int = 0
    nonce: str = ""
    person_rolled: bool = False  # in this round, since any restore
    timed_out: bool = False  # likewise
    decided: bool = False  # the last round has ended
    result: Result | None = None
    secret: str | None = None
    started_at: datetime | None = None
    ended_at: datetime | None = None
    rematch: str | None = None
    limits: Limits = Limits()
    merged_at: datetime | None = None
    idle_since: datetime | None = None  # while the last events are merges, which are nobody's move
    contest: ContestBoard | None = None

    def seat(self, number: int) -> Seat:
        for seat in self.seats:
            if seat.number == number:
                return seat
        raise KeyError(number)

    def seat_of(self, player: str | None) -> Seat | None:
        return next((seat for seat in self.seats if player and seat.player == player), None)

    def moved_by(self, player: str) -> list[int]:
        """The seats that a player moves for: their own, and the local ones if they are the host."""
        hosting = player == self.host
        return [seat.number for seat in self.seats if seat.player == player or (hosting and seat.kind == "local")]

    def waits_for(self, player: str) -> bool:
        return self.turn is not None and self.turn.seat in self.moved_by(player)

    @property
    def solo(self) -> bool:
        return len(self.seats) == 1

    @property
    def players(self) -> list[str]:
        return [seat.player for seat in self.seats if seat.player]

    @property
    def members(self) -> set[str]:
        """The host and the seated."""
        return {*self.players, self.host} if self.host else set(self.players)

    @property
    def awaited(self) -> list[str]:
        """The players for whom a free seat is held."""
        return [seat.held_for for seat in self.seats if seat.held_for and seat.kind == "open"]

    @property
    def people(self) -> set[str]:
        """The members, and anyone for whom a seat is held."""
        return self.members.union(self.awaited)

    @property
    def audience(self) -> set[str] | None:
        """The players who may see the match, or None if anyone may."""
        return self.people if self.visibility == "private" else None

    def audience_at(self, now: datetime) -> set[str] | None:
        """A contest's end opens its boards to all."""
        return None if self.is_closed(now) else self.audience

    def is_closed(self, now: datetime) -> bool:
        """Whether this is a board whose contest has run out of time."""
        return self.contest is not None and now >= self.contest.ends_at

    def visible_to(self, player: str | None, now: datetime | None = None) -> bool:
        audience = self.audience_at(now) if now else self.audience
        return audience is None or player in audience

    @property
    def free_seats(self) -> list[Seat]:
        return [seat for seat in self.seats if seat.kind == "open"]

    @property
    def all_held(self) -> bool:
        """Whether it waits only for players whose seats are held."""
        return self.status == "waiting" and 0 < len(self.awaited) == len(self.free_seats)

    @property
    def contenders(self) -> list[Seat]:
        """The seats that have not resigned, in this round's playing order."""
        first = (self.round - 1) % len(self.seats)
        return [seat for seat in self.seats[first:] + self.seats[:first] if not seat.resigned]

    @property
    def moved_on(self) -> tuple[Seat, ...]:
        """The seats in a rematch's order."""
        return self.seats[1:] + self.seats[:1]

    @property
    def box_shut(self) -> bool:
        return any(seat.score == 0 for seat in self.seats)

    @property
    def options(self) -> tuple[Tiles, ...]:
        """The legal shuts for the dice on the table."""
        if self.turn is None or not self.turn.dice:
            return ()
        return self.rules.shuts(self.seat(self.turn.seat).open, sum(self.turn.dice))

    @property
    def deadline(self) -> datetime | None:
        if self.turn is None or self.clock_seconds is None:
            return None
        return self.turn.since + timedelta(seconds=self.clock_seconds)

    def deadline_after(self, outage_end: datetime) -> datetime | None:
        """The deadline, allowing for the fresh clock that follows an outage."""
        if (deadline := self.deadline) is None:
            return None
        return max(deadline, outage_end + timedelta(seconds=min(self.clock_seconds or 0, LONGEST_FRESH_CLOCK)))

    @property
    def due_at(self) -> datetime | None:
        """When time alone will change the match: by a timeout, or by expiry. A board waits for its contest's end."""
        if self.status == "waiting":
            wait = self.limits.public_wait if self.visibility == "public" else self.limits.invited_wait
            return self.created_at + timedelta(seconds=wait)
        if self.status == "playing" and not self.contest:
            return self.deadline or (self.idle_since or self.updated_at) + timedelta(seconds=self.limits.idle)
        return None

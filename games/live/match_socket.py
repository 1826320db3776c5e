"""Watch a match, and play in it."""

from collections.abc import Callable, Sequence
from urllib.parse import parse_qsl

from django.utils import translation

from common.api.fields import Choice, QueryInteger, Shape, Text
from common.api.parsing import Json, validate
from common.errors import NotFound, Unauthenticated
from common.limits import requests
from common.runtime import lanes
from games.api import bodies
from games.live.hub import hub
from games.live.presence import tracker
from games.live.rooms import Room
from games.live.send_queue import encode
from games.live.sockets import Socket
from games.services import present, queries
from games.services.commands import Sender
from games.services.play import moves
from games.services.updates import Outcome, Update

COMMANDS: dict[str, tuple[type[bodies.Body], Callable[..., Outcome]]] = {
    "roll": (bodies.RollCommand, moves.roll),
    "shut": (bodies.ShutCommand, moves.shut),
    "resign": (bodies.ResignCommand, moves.resign),
}


class Resume(Shape):
    after = QueryInteger(min_value=0, required=False)


class Envelope(Shape):
    """The part of a command's frame that is not its body."""

    type = Choice(COMMANDS)
    id = Text(required=False, allow_blank=True, trim_whitespace=False)
    idempotency_key = bodies.IdempotencyKey()


_FRAMES = {name: type(f"{body.__name__}Frame", (Envelope, body), {}) for name, (body, _) in COMMANDS.items()}


class MatchSocket(Socket):
    route = "/ws/v1/matches/{id}"
    room: Room | None = None
    is_at_the_table = True
    version = 0
    seats: Sequence[int] = ()
    last_presence = ""

    async def enter(self) -> None:
        self.match_id: str = self.scope["url_route"]["kwargs"]["id"].lower()
        self.player = self.caller.player if self.caller else None
        # Acks that wait for the update with their events, each with that update's version.
        self.acks: list[tuple[int, str]] = []
        query = dict(parse_qsl(self.scope["query_string"].decode("latin-1"), keep_blank_values=True))
        with translation.override(self.send_queue.language):
            after = validate(Resume, {"after": query["after"]} if "after" in query else {}).get("after")
        self.room = hub.enter_room(self.match_id)
        self.show(await self.run(self._first_update, after))
        self.room.add(self)
        tracker.add(self.match_id, self)

    def leave(self) -> None:
        if self.room:
            self.room.followers.discard(self)
            hub.leave_room(self.room)
            tracker.remove(self.match_id, self)

    def show(self, update: Update) -> None:
        self.version = update.version
        if update.audience is not None and self.player not in update.audience:
            self.send_queue.close(NotFound())
        self.send_queue.put(update.frame)
        if self.player and (seats := update.members.get(self.player, ())) != self.seats:
            self.seats = seats
            tracker.recount(self.match_id)
        if self.acks:
            self._send_acks()

    def heartbeat(self) -> None:
        if self.version:
            self.send_queue.put(encode({"type": "heartbeat", "version": self.version}))

    async def obey(self, frame: Json) -> None:
        rank = moves.rank_in(self.match_id) if self.seats else lanes.Rank.OTHER
        if refusal := lanes.refusal(lanes.MOVES, rank):
            # Raising it would cost as much again.
            return self.refuse(frame, refusal)
        outcome = await self.run(self._run, frame, lane=lanes.MOVES, rank=rank, match=self.match_id)
        requests.note_move(self.owner)
        version = outcome.match.version
        self.acks.append((version, encode({"type": "ack", "id": frame.get("id"), "version": version})))
        self._send_acks()
        if self.acks and self.room:
            self.room.expect(version)

    def _send_acks(self) -> None:
        while self.acks and self.acks[0][0] <= self.version:
            self.send_queue.put(self.acks.pop(0)[1])

    def _first_update(self, after: int | None) -> Update:
        match = queries.visible(self.player, self.match_id)
        return Update.of(Outcome.of(match, present.show(match), () if after is None else queries.history(match, after)))

    def _run(self, frame: Json) -> Outcome:
        translation.activate(self.send_queue.language)
        shape = _FRAMES.get(str(frame.get("type")))
        if shape and self.player is None:
            raise Unauthenticated
        fields = validate(shape, frame) if shape else validate(Envelope, {"type": frame.get("type")})
        fields.pop("id", None)
        _, service = COMMANDS[fields.pop("type")]
        return service(Sender(str(self.player), fields.pop("idempotency_key", None)), self.match_id, **fields)

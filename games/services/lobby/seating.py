"""Make a match, and fill its seats."""

from collections.abc import Sequence
from functools import partial
from typing import Literal

from django.utils.translation import gettext

from accounts.services.names import name_checks, removed_names
from accounts.services.social import blocks
from games.engine import lobby, refusals
from games.engine.draft import Draft
from games.engine.events import Event, Json, Place
from games.engine.rules import Rules
from games.services import commands, queries
from games.services.commands import Sender, command_named
from games.services.lobby import challenges, fair_play, leaving, quotas
from games.services.updates import Outcome

# Strangers should not be able to stall one another.
PUBLIC_CLOCK = 60


@command_named("create")
def create(
    sender: Sender,
    seats: Sequence[Json] = ({"kind": "me"},),
    rules: Json | None = None,
    visibility: str = "unlisted",
    clock_seconds: int | Literal["default"] | None = "default",
) -> Outcome:
    names = {f"seats.{number}.name": seat.get("name") for number, seat in enumerate(seats)}
    name_checks.check(names)
    removed_names.check_for(sender.player, names)
    places = tuple(_place(number, seat, sender.player) for number, seat in enumerate(seats))
    if clock_seconds == "default":
        among_strangers = visibility == "public" and any(place.kind == "open" for place in places)
        clock_seconds = PUBLIC_CLOCK if among_strangers else None
    local_names = {
        number: seat.get("name") or plain_seat_name(number)
        for number, seat in enumerate(seats)
        if seat["kind"] == "local"
    }
    host, held = sender.player, challenges.held_in(seats, sender.player)
    setup = lobby.Setup(Rules(**rules or {}), places, visibility, clock_seconds, quick=False, host=host, held=held)
    challenge = partial(challenges.issue, host, held) if held else None
    return commands.create(setup, sender, local_names=local_names, in_transaction=challenge)


def plain_seat_name(seat: int) -> str:
    return gettext("Player %(number)s") % {"number": seat + 1}


@command_named("join")
def join(sender: Sender, match_id: str) -> Outcome:
    return commands.change_as(sender, match_id, lambda draft: take_seat(draft, sender.player))


@command_named("join_by_invite")
def join_by_invite(sender: Sender, code: str) -> Outcome:
    match_id = queries.match_of_invite(code)
    return commands.change(match_id, lambda draft: take_seat(draft, sender.player, invited=True), sender)


@command_named("leave")
def leave(sender: Sender, match_id: str) -> Outcome:
    return commands.change_as(sender, match_id, lambda draft: leaving.leave(draft, sender.player))


@command_named("decline")
def decline(sender: Sender, match_id: str) -> Outcome:
    def say_no(draft: Draft) -> None:
        draft.add(lobby.decline(draft.match, sender.player, draft.secret))

    return commands.change_as(sender, match_id, say_no)


@command_named("start")
def start(sender: Sender, match_id: str, fill: str | None = None) -> Outcome:
    def begin(draft: Draft) -> None:
        draft.add(lobby.start(draft.match, sender.player, fill, _may_be_rated(draft)))

    return commands.change_as(sender, match_id, begin)


def take_seat(draft: Draft, player: str, invited: bool = False) -> None:
    if taken := lobby.join(draft.match, player, invited=invited):
        is_awaited = player in draft.match.awaited
        # Someone who walks in must not shut out a player whose seat is held.
        check_welcome(player, draft.match.members if is_awaited else draft.match.people)
        if is_awaited or player not in draft.match.members:
            quotas.check_room(player)
        sit_down(draft, taken)


def sit_down(draft: Draft, taken: Sequence[Event]) -> None:
    """Seat a player who is welcome and has room, and start the match if that fills it."""
    draft.add(taken)
    if not draft.match.free_seats:
        draft.add(lobby.start_if_full(draft.match, _may_be_rated(draft)))


def check_welcome(player: str, members: set[str]) -> None:
    # The refusal does not say that it is a block, or whose.
    if blocks.keeps_apart(player, members - {player}):
        raise refusals.NotInvited


def _may_be_rated(draft: Draft) -> bool:
    return draft.match.quick and fair_play.may_be_rated(draft.match.players, draft.at)


def _place(number: int, seat: Json, host: str) -> Place:
    if seat["kind"] == "me":
        return Place(number, "player", host)
    return Place(number, seat["kind"], level=seat.get("level", "normal") if seat["kind"] == "bot" else None)

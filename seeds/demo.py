"""Something to look at on a new server. The players have no password and no token, so nobody can sign in as them."""

import os
import random
from contextlib import suppress
from itertools import pairwise

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import DatabaseError, connection, transaction
from django.db.models import QuerySet

from accounts.models import Player
from accounts.services.auth import signin
from accounts.services.social import friends
from common.runtime.jobs.kinds import work_through
from games import models
from games.engine.events import LEVELS, Json
from games.engine.rules import Rules
from games.engine.state import Match
from games.services.account import deletion
from games.services.commands import Sender
from games.services.lobby import seating
from games.services.play import moves
from games.solver.advice import Adviser, Aim
from seeds import activity, contests

NAMES = ["Snake Eyes", "Boxcars", "Lucky Seven", "Little Joe", "Hard Eight", "Sete Belo"]
USERNAMES = {name: "demo-" + name.lower().replace(" ", "-") for name in NAMES}
ME, OPEN = {"kind": "me"}, {"kind": "open"}
SETUPS: list[Json] = [
    {"seats": [ME]},
    {"seats": [ME, {"kind": "local", "name": "Left Hand"}]},
    {"seats": [ME, OPEN], "rules": {"tiles": 12}},
    {"seats": [ME, OPEN], "rules": {"scoring": "digits"}},
    {"seats": [ME, OPEN], "rules": {"wins_needed": 2}},
    {"seats": [ME, OPEN, OPEN, OPEN]},
    *[{"seats": [ME, OPEN]}] * 3,
    *({"seats": [ME, {"kind": "bot", "level": level}]} for level in LEVELS),
    {"seats": [{"kind": "bot", "level": "normal"}, ME, OPEN]},
]


def fill_if_empty() -> bool:
    """Staff accounts do not count as content."""
    if models.Event.objects.exists() or Player.objects.filter(is_staff=False).exists():
        return False
    # Hops's tables are built first, so as not to hold the database meanwhile.
    Adviser(Aim(Rules(), "win", later=2))
    with transaction.atomic():
        senders = [Sender(_player(name)) for name in NAMES]
        _make_friends(senders)
        for setup in SETUPS:
            host, *guests = random.sample(senders, len(senders))
            match = seating.create(host, visibility="public", clock_seconds=None, **setup).match
            for guest in guests[: len(match.free_seats)]:
                match = seating.join(guest, match.id).match
            _play_out(match)
        _challenge(senders)
        contests.fill(senders, _play_out)
        activity.fill()
    return True


def remove() -> list[str]:
    """Delete the seeded players as any account is deleted, so that their opponents keep their matches."""
    seeded = [*players().order_by("created_at")]
    if seeded:
        activity.remove(seeded[0].created_at)
    for player in seeded:
        deletion.delete(str(player.id))
        work_through(deletion.finish_deletion.steps(player.id))
    return [str(player.username) for player in seeded]


def players() -> QuerySet[Player]:
    """The seeded players. Someone who has a way in is a person, whatever their username."""
    no_way_in = {"password__startswith": UNUSABLE_PASSWORD_PREFIX, "identities": None, "devices": None}
    return Player.objects.filter(username__in=USERNAMES.values(), **no_way_in)


def is_in_the_database() -> bool:
    """Also of a database that is not migrated yet, or is away."""
    # Looking into a SQLite file that is not there would make it.
    if connection.vendor == "sqlite" and not os.path.exists(connection.settings_dict["NAME"]):
        return False
    with suppress(DatabaseError):
        return players().exists()
    return False


def _player(name: str) -> str:
    player = signin.new_player(name)
    player.username = USERNAMES[name]
    player.save_as_member()
    return str(player.id)


def _make_friends(senders: list[Sender]) -> None:
    """Each is friends with their neighbours in the list, and has asked the next but one."""
    for first, second in pairwise(senders):
        friends.ask(first.player, second.player)
        friends.ask(second.player, first.player)
    for first, third in zip(senders, senders[2:], strict=False):
        friends.ask(first.player, third.player)


def _challenge(senders: list[Sender]) -> None:
    """These wait: one to a friend, one to a stranger, and one to two players of whom one has accepted."""
    first, second, third, fourth, fifth, sixth = senders
    for host, guests in ((first, [second]), (sixth, [first]), (third, [fourth, fifth])):
        seats = [ME, *(OPEN | {"for": guest.player} for guest in guests)]
        match = seating.create(host, seats, visibility="private").match
    seating.join(fourth, match.id)


def _play_out(match: Match) -> None:
    while match.turn:
        mover = Sender(match.seat(match.turn.seat).player or str(match.host))
        if match.options:
            # Mostly the obvious shut, sometimes the next one, as a person would.
            match = moves.shut(mover, match.id, random.choice(match.options[:1] * 3 + match.options[:2])).match
        else:
            match = moves.roll(mover, match.id).match

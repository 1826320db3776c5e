"""Something to look at on a new server. The players have no password and no token, so nobody can sign in as them."""

import random
from itertools import pairwise

from django.db import transaction

from accounts.models import Player
from accounts.services.auth import signin
from accounts.services.social import friends
from games import models
from games.engine.events import LEVELS, Json
from games.engine.rules import Rules
from games.engine.state import Match
from games.services.commands import Sender
from games.services.lobby import seating
from games.services.play import moves
from games.solver.advice import Adviser, Aim
from seeds import activity, contests

NAMES = ["Snake Eyes", "Boxcars", "Lucky Seven", "Little Joe", "Hard Eight", "Sete Belo"]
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
        players = [Sender(_player(name)) for name in NAMES]
        _make_friends(players)
        for setup in SETUPS:
            host, *guests = random.sample(players, len(players))
            match = seating.create(host, visibility="public", clock_seconds=None, **setup).match
            for guest in guests[: len(match.free_seats)]:
                match = seating.join(guest, match.id).match
            _play_out(match)
        _challenge(players)
        contests.fill(players, _play_out)
        activity.fill()
    return True


def _player(name: str) -> str:
    player = signin.new_player(name)
    player.username, player.is_guest = "demo-" + name.lower().replace(" ", "-"), False
    player.save()
    return str(player.id)


def _make_friends(players: list[Sender]) -> None:
    """Each is friends with their neighbours in the list, and has asked the next but one."""
    for first, second in pairwise(players):
        friends.ask(first.player, second.player)
        friends.ask(second.player, first.player)
    for first, third in zip(players, players[2:], strict=False):
        friends.ask(first.player, third.player)


def _challenge(players: list[Sender]) -> None:
    """These wait: one to a friend, one to a stranger, and one to two players of whom one has accepted."""
    first, second, third, fourth, fifth, sixth = players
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

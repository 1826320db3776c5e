"""Challenges: new matches that hold seats for players whom the host names."""

import math
from collections.abc import Sequence

from django.conf import settings

from accounts import store
from accounts.notices import dispatch, interactions
from accounts.notices.models import InboxEntry
from accounts.notices.notice import Notice
from accounts.services.social import blocks, friends
from common import limits, times
from common.errors import Invalid, Problem, RateLimited, Unauthenticated, gettext_noop
from games.engine import refusals
from games.engine.events import Hold, Json
from games.services import queries
from games.store import lookups

MOST_HELD = 7


class AlreadyChallenged(Problem):
    status, code = 409, "already_challenged"
    title = gettext_noop("Already challenged")
    detail = gettext_noop("Your last challenge to this player still waits for an answer.")

    def __init__(self, match_id: str) -> None:
        super().__init__()
        self.extra["match"] = match_id


def held_in(seats: Sequence[Json], host: str) -> tuple[Hold, ...]:
    held = tuple(Hold(number, seat["for"]) for number, seat in enumerate(seats) if "for" in seat)
    if len(held) > MOST_HELD:
        raise Invalid({"seats": [gettext_noop("At most seven seats can be held.")]})
    for position, hold in enumerate(held):
        if hold.player == host:
            raise _invalid(hold, gettext_noop("This cannot be yourself."))
        if hold.player in dict(held[:position]).values():
            raise _invalid(hold, gettext_noop("Another seat is held for this player."))
    return held


def issue(host: str, held: Sequence[Hold], match_id: str) -> None:
    """Check that the host may challenge these players, and notify them, in the transaction that makes the match.

    The players are locked, so that no block, ban or second challenge can slip past.
    """
    players = [hold.player for hold in held]
    here = store.lock([host, *players])
    if host not in here:
        raise Unauthenticated
    for hold in held:
        if hold.player not in here:
            raise _invalid(hold, gettext_noop("There is no such player."))
    strangers = set(players) - friends.among(host, players)
    _check_welcome(host, players, strangers)
    _check_none_waits(host, players)
    if strangers and settings.RATE_LIMITS:
        _check_allowance(host, strangers)
    interactions.record("challenge", host, players)
    notify(host, held, match_id)


def notify(challenger: str, held: Sequence[Hold], match_id: str, detail: str = "") -> None:
    now = times.now()
    # Offering and withdrawing over and over must not fill an inbox.
    unread = InboxEntry.objects.filter(recipient_id__in=[hold.player for hold in held], is_read=False)
    unread.filter(player_id=challenger, type="challenge", detail=detail).exclude(outcome="").delete()
    dispatch.post([Notice("challenge", hold.player, now, challenger, match_id, None, detail, 1) for hold in held])


def _invalid(hold: Hold, message: str) -> Invalid:
    return Invalid({f"seats.{hold.seat}.for": [message]})


def _check_welcome(host: str, players: Sequence[str], strangers: set[str]) -> None:
    """One refusal for every reason, after the same queries, so that nobody can tell a block."""
    is_blocked, invited = blocks.keeps_apart(host, players), store.players(players)
    wants_friends = {str(player.id) for player in invited if player.challenges_from == "friends"}
    if is_blocked or wants_friends & strangers or any(player.is_banned for player in invited):
        raise refusals.NotInvited(gettext_noop("You cannot challenge this player."))


def _check_none_waits(host: str, players: Sequence[str]) -> None:
    for match in queries.matches_of([row for row in lookups.unfinished(host) if row.status == "waiting"]):
        if match.host == host and set(match.awaited).intersection(players) and not queries.is_rematch(match.id):
            raise AlreadyChallenged(match.id)


def _check_allowance(host: str, strangers: set[str]) -> None:
    now = times.now()
    last = interactions.latest("challenge", host, since=now - interactions.DAY)
    others = last.keys() - strangers - friends.among(host, last)
    if (excess := len(others) + len(strangers) - limits.STRANGERS_CHALLENGED) > 0:
        room_at = sorted(last[player] for player in others)[excess - 1] + interactions.DAY
        detail = gettext_noop("In a day you can challenge %(most)s people who are not your friends.")
        raise RateLimited(math.ceil((room_at - now).total_seconds()), detail, most=limits.STRANGERS_CHALLENGED)

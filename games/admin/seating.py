"""Who is in a match, in the words and links that staff see."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext

from accounts.models import ERASED_NAME
from accounts.store import names_of
from common import branding
from common.admin.base import link
from games import models
from games.engine import events as e
from games.engine.state import Match, Seat
from games.store import log

MOST_NAMED = 6
# Replaying only these gives the seats, at a small part of the cost of every move.
_SEATING = [
    event.type for event in (e.MatchCreated, e.SeatTaken, e.SeatLeft, e.SeatDeclined, e.MatchStarted, e.PlayerMerged)
]


class Names(NamedTuple):
    """Whoever has been erased is left out."""

    players: Mapping[str, str]
    local: Mapping[tuple[str, int], str]

    @classmethod
    def of(cls, matches: Collection[Match]) -> "Names":
        rows = models.LocalName.objects.filter(match_id__in=[match.id for match in matches])
        local = {(str(match), seat): name for match, seat, name in rows.values_list("match_id", "seat", "name")}
        return cls(names_of({player for match in matches for player in match.people}), local)

    def player(self, player: str) -> str:
        name = self.players.get(player)
        return gettext(ERASED_NAME) if name is None else link("accounts_player", player, name)

    def seat(self, match: Match, seat: Seat) -> str:
        if seat.player:
            return self.player(seat.player)
        if seat.kind == "bot":
            levels = {"easy": gettext("easy"), "normal": gettext("normal"), "expert": gettext("expert")}
            return f"{branding.bot_name()} ({levels[str(seat.level)]})"
        if seat.kind == "local":
            name = self.local.get((match.id, seat.number), gettext(ERASED_NAME))
            return _with(gettext("%(name)s (local)"), name)
        if seat.held_for:
            return _with(gettext("Held for %(name)s"), self.player(seat.held_for))
        return gettext("Free seat")

    def everyone(self, match: Match) -> str:
        named = [self.seat(match, seat) for seat in match.seats[:MOST_NAMED]]
        if (unlisted := len(match.seats) - MOST_NAMED) > 0:
            named.append(gettext("and %(unlisted)s more") % {"unlisted": unlisted})
        if match.host and not match.seat_of(match.host):
            named.append(_with(gettext("hosted by %(name)s"), self.player(match.host)))
        return format_html_join(", ", "{}", zip(named))


def of_many(match_ids: Collection[str]) -> dict[str, str]:
    """A line for each match that can be read, in three queries."""
    matches = [*log.replayed(log.logs(match_ids, _SEATING))]
    names = Names.of(matches)
    return {match.id: names.everyone(match) for match in matches}


def _with(text: str, name: str) -> str:
    """The name is escaped, unless it is a link."""
    return format_html(text % {"name": "{}"}, name)

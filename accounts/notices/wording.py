"""Put notices into words, in the active language, with the names that people have now."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from django.utils.translation import gettext, gettext_noop

from accounts.models import Player
from accounts.notices.notice import Notice


class Words(NamedTuple):
    title: str
    text: str


_FINISHED = gettext_noop("Your match with %(name)s has ended.")
# By type and detail.
_WORDS = {
    ("friend_request", ""): Words(
        gettext_noop("%(name)s wants to be your friend"), gettext_noop("Accept or decline the request.")
    ),
    ("friend_accepted", ""): Words(
        gettext_noop("%(name)s is now your friend"), gettext_noop("Challenge them to a match.")
    ),
    ("challenge", ""): Words(gettext_noop("%(name)s challenges you"), gettext_noop("A seat is held for you.")),
    ("challenge", "rematch"): Words(gettext_noop("%(name)s wants a rematch"), gettext_noop("A seat is held for you.")),
    ("rematch_created", ""): Words(gettext_noop("%(name)s wants a rematch"), gettext_noop("Open the game to see it.")),
    ("challenge_declined", ""): Words(
        gettext_noop("%(name)s declined"), gettext_noop("They will not play this match.")
    ),
    ("match_started", ""): Words(
        gettext_noop("Your match has started"), gettext_noop("You are playing with %(name)s.")
    ),
    ("your_turn", ""): Words(gettext_noop("Your turn"), gettext_noop("%(name)s is waiting for you.")),
    ("clock_low", ""): Words(
        gettext_noop("Your time is running out"), gettext_noop("Move soon in your match with %(name)s.")
    ),
    ("match_finished", ""): Words(gettext_noop("Match over"), _FINISHED),
    ("match_finished", "won"): Words(gettext_noop("You won"), _FINISHED),
    ("match_finished", "lost"): Words(gettext_noop("You lost"), _FINISHED),
    ("contest_ended", ""): Words(gettext_noop("%(contest)s has ended"), gettext_noop("See the final standings.")),
}
# The text, where the match has no other player.
_ALONE = {
    "match_started": gettext_noop("The first turn has begun."),
    "your_turn": gettext_noop("The dice are waiting for you."),
    "clock_low": gettext_noop("Move soon, or your turn ends."),
    "match_finished": gettext_noop("Your match has ended."),
}
# A later version's type.
_UNKNOWN = Words(gettext_noop("News for you"), gettext_noop("Open the game to see it."))

# Each gives names by id. The app that has contests adds one.
contest_namers: list[Callable[[Collection[str]], Mapping[str, str]]] = []


def word(notices: Sequence[Notice]) -> list[Words]:
    names = Player.objects.names_of({notice.player for notice in notices if notice.player})
    if contests := {notice.contest for notice in notices if notice.contest}:
        for namer in contest_namers:
            names |= namer(contests)
    return [_words(notice, names) for notice in notices]


def _words(notice: Notice, names: Mapping[str, str]) -> Words:
    if notice.type == "staff_message":
        return Words(gettext("A message from the staff"), notice.detail)
    title, text = _WORDS.get((notice.type, notice.detail)) or _WORDS.get((notice.type, ""), _UNKNOWN)
    if notice.player is None:
        # A `rematch_created` that was queued in format 1 is from nobody.
        title, text = (_UNKNOWN.title if "%(name)s" in title else title), _ALONE.get(notice.type, text)
    named = {
        "name": names.get(notice.player or "") or gettext("Deleted player"),
        "contest": names.get(notice.contest or "") or gettext("A contest"),
    }
    return Words(gettext(title) % named, gettext(text) % named)

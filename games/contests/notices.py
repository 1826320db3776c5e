"""The notices about contests."""

from collections.abc import Sequence

from django.utils.translation import gettext, gettext_noop

from accounts.notices.notice import Notice
from accounts.notices.types import NoticeType, Words, declare
from accounts.services.social import blocks
from games.contests import standings


def _name_the_winners(notices: Sequence[Notice]) -> list[str]:
    """As the standings are now, since staff may have voided a board or banned a player."""
    winners = standings.winners_of({str(notice.contest) for notice in notices}, standings.LISTED_WINNERS + 1)
    named = {player.id for players in winners.values() for player in players}
    hidden = set(blocks.between(named | {notice.recipient for notice in notices}))
    return [
        _who_won(
            [
                gettext("Blocked player") if (notice.recipient, player.id) in hidden else player.name
                for player in winners[str(notice.contest)]
            ]
        )
        for notice in notices
    ]


def _who_won(names: Sequence[str]) -> str:
    if not names:
        return gettext("Nobody has finished a board.")
    if len(names) == 1:
        return gettext("%(name)s wins.") % {"name": names[0]}
    *others, last = names if len(names) <= standings.LISTED_WINNERS else [*names[:-1], gettext("others")]
    return gettext("%(names)s and %(last)s share the win.") % {"names": ", ".join(others), "last": last}


declare(
    NoticeType(
        "contest_ended",
        Words(gettext_noop("%(contest)s has ended"), "%(detail)s"),
        details=_name_the_winners,
        position=9,
    )
)

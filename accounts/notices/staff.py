"""The notices that staff cause."""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext, gettext_noop

from accounts import store
from accounts.models import Player
from accounts.notices import dispatch
from accounts.notices.notice import Notice
from accounts.notices.types import NoticeType, Words, declare
from common import times


def notify_reporter(reporter: str, **signal: Any) -> None:
    """It names nobody, since the report may have been about that very name."""
    dispatch.post([Notice("report_closed", reporter, times.now())])


def notify_of_rename(player: str, username_too: bool, **signal: Any) -> None:
    dispatch.post([Notice("renamed", player, times.now(), detail="username" if username_too else "")])


def notify_of_recovery(player: str, **signal: Any) -> None:
    dispatch.post([Notice("account_recovered", player, times.now())])


def _names_now(notices: Sequence[Notice]) -> list[str]:
    players = {str(player.id): player for player in store.players({notice.recipient for notice in notices})}
    with_username = gettext(
        "Your name is now %(name)s, and your username is %(username)s. You can still sign in with the old one."
    )
    return [
        (with_username if notice.detail else gettext("Your name is now %(name)s."))
        % vars(players.get(notice.recipient) or Player())
        for notice in notices
    ]


declare(
    NoticeType("staff_message", Words(gettext_noop("A message from the staff"), "%(detail)s"), position=10),
    NoticeType(
        "report_closed",
        Words(gettext_noop("Thank you for your report"), gettext_noop("The staff have looked into it, and closed it.")),
        position=12,
    ),
    NoticeType(
        "renamed", Words(gettext_noop("The staff have renamed you"), "%(detail)s"), details=_names_now, position=13
    ),
    NoticeType(
        "account_recovered",
        Words(
            gettext_noop("Your account was recovered"),
            gettext_noop("A link from support was used to sign in, and every other device was signed out."),
        ),
        position=14,
    ),
)

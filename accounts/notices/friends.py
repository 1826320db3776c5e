"""Tell a player of a friend request, or that theirs was accepted."""

from typing import Any

from django.utils.translation import gettext_noop

from accounts.models import FriendState
from accounts.notices import dispatch, interactions
from accounts.notices.notice import Notice
from accounts.notices.types import NoticeType, Words, declare
from accounts.services.social import friends
from common import times


def notify_of_request(player: str, other: str, **signal: Any) -> None:
    """Notify once a day, however often the player asks again after a refusal or a withdrawal."""
    if other not in interactions.latest("friend_request", player, since=times.now() - interactions.DAY):
        interactions.record("friend_request", player, [other])
        dispatch.post([Notice("friend_request", other, times.now(), player)])


def notify_of_acceptance(player: str, other: str, **signal: Any) -> None:
    dispatch.post([Notice("friend_accepted", other, times.now(), player)])


def _stands(notice: Notice, state: str) -> bool:
    return friends.of(notice.recipient, state).filter(other__id=str(notice.player)).exists()


declare(
    NoticeType(
        "friend_request",
        Words(gettext_noop("%(name)s wants to be your friend"), gettext_noop("Accept or decline the request.")),
        still_true=lambda notice: _stands(notice, FriendState.RECEIVED),
        erased_with_player=True,
        position=1,
    ),
    NoticeType(
        "friend_accepted",
        Words(gettext_noop("%(name)s is now your friend"), gettext_noop("Challenge them to a match.")),
        still_true=lambda notice: _stands(notice, FriendState.FRIEND),
        erased_with_player=True,
        position=2,
    ),
)

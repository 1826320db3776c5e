"""Tell a player of a friend request and of what became of it, or that theirs was accepted."""

from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext_noop

from accounts.models import FriendState
from accounts.notices import dispatch, inbox, interactions
from accounts.notices.models import InboxEntry
from accounts.notices.notice import Notice
from accounts.notices.types import NoticeType, Words, declare
from accounts.services.social import friends
from common import times


def notify_of_request(player: str, other: str, **signal: Any) -> None:
    """Notify once a day. Asking again after a refusal or a withdrawal only opens that day's notice again."""
    since = times.now() - interactions.DAY
    if other in interactions.latest("friend_request", player, since):
        inbox.resolve(_requests(player, other).filter(created_at__gt=since), "")
    else:
        interactions.record("friend_request", player, [other])
        dispatch.post([Notice("friend_request", other, times.now(), player)])


def notify_of_acceptance(player: str, other: str, **signal: Any) -> None:
    inbox.resolve(_requests(other, player).filter(outcome=""), "accepted", is_own_answer=True)
    dispatch.post([Notice("friend_accepted", other, times.now(), player)])


def resolve_request(player: str, other: str, by: str | None, **signal: Any) -> None:
    outcome = "declined" if by == other else "withdrawn" if by == player else "over"
    inbox.resolve(_requests(player, other).filter(outcome=""), outcome, is_own_answer=by == other)


def _requests(asker: str, asked: str) -> QuerySet[InboxEntry]:
    return InboxEntry.objects.filter(type="friend_request", player_id=asker, recipient_id=asked)


def _stands(notice: Notice, state: str) -> bool:
    return friends.of(notice.recipient, state).filter(other__id=str(notice.player)).exists()


declare(
    NoticeType(
        "friend_request",
        Words(gettext_noop("%(name)s wants to be your friend"), gettext_noop("Accept or decline the request.")),
        outcomes={
            "accepted": gettext_noop("You accepted."),
            "declined": gettext_noop("You declined."),
            "withdrawn": gettext_noop("The request was withdrawn."),
        },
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

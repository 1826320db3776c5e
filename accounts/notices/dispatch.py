"""Hand notices to the inbox, to push and to whatever else carries them."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from accounts.models import Player
from accounts.notices import types
from accounts.notices.notice import Notice


class Channel(Protocol):
    """A way in which notices reach players."""

    def takes(self, notice: Notice) -> bool:
        """Whether this channel carries the notice. It must not ask the database, since a move may be waiting."""

    def store(self, notices: Sequence[Notice]) -> None: ...


_channels: dict[type, Channel] = {}


def register(channel: Channel) -> None:
    _channels[type(channel)] = channel


def wanted(notices: Iterable[Notice]) -> list[Notice]:
    return [notice for notice in notices if any(channel.takes(notice) for channel in _channels.values())]


def post(notices: Sequence[Notice]) -> None:
    """Store notices in every channel that takes them. Call it in the transaction that stores their cause."""
    for channel in _channels.values():
        if taken := [*filter(channel.takes, notices)]:
            channel.store(taken)


def is_worth_sending(notice: Notice, recipient: Player) -> bool:
    """Whether it is unmuted and still true, now that its push or webhook post is due."""
    type = types.of(notice)
    return (type.muted_with or notice.type) not in (recipient.muted or ()) and type.still_true(notice)

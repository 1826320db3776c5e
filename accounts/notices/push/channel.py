"""Queue a notice for each of its recipient's registered devices."""

from collections.abc import Iterator, Sequence

from django.conf import settings

from accounts.notices import store, types
from accounts.notices.models import PushDelivery
from accounts.notices.notice import Notice
from accounts.notices.push import delivering
from common import times
from common.db import sql


class PushChannel:
    def takes(self, notice: Notice) -> bool:
        return bool(settings.PUSH) and types.declared[notice.type].pushed

    def store(self, notices: Sequence[Notice]) -> None:
        store.insert(PushDelivery, _rows(notices), push_services=[*settings.PUSH])
        delivering.queue.wake()


def _rows(notices: Sequence[Notice]) -> Iterator[sql.Row]:
    """A match that starts with a player's turn is one push to them."""
    starts, turns = ({_change(n) for n in notices if n.type == type} for type in ("match_started", "your_turn"))
    for notice in notices:
        if not (notice.type == "match_started" and _change(notice) in turns):
            starts_match = notice.type == "your_turn" and _change(notice) in starts
            queued = {"due_at": times.now(), "attempts": 0, "is_under_way": False}
            yield PushDelivery.columns(notice) | queued | {"starts_match": starts_match}


def _change(notice: Notice) -> tuple[object, ...]:
    return notice.recipient, notice.match, notice.version

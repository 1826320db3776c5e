"""The notices that a player can read later, and that their socket brings as they come."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import translation
from django.utils.translation import gettext, gettext_noop

from accounts import store as accounts
from accounts.notices import store, types, wording
from accounts.notices.models import InboxEntry
from accounts.notices.notice import Notice
from accounts.services import changes
from common import ids, times
from common.api.paging import Place
from common.errors import Invalid
from common.runtime.bus import bus
from common.runtime.jobs.kinds import Steps, delete_in_steps, periodic

KEPT = timedelta(days=90)


class InboxChannel:
    def takes(self, notice: Notice) -> bool:
        return types.declared[notice.type].in_inbox

    def store(self, notices: Sequence[Notice]) -> None:
        rows = [InboxEntry.columns(notice) | {"id": UUID(ids.ordered_id()), "is_read": False} for notice in notices]
        store.insert(InboxEntry, rows)
        for row in rows:
            bus.publish_on_commit(topic(row["recipient_id"]), str(row["id"]))


def topic(player: object) -> str:
    """The bus's topic for the ids of a player's new notices."""
    return f"notice:{player}"


def of(player: str) -> QuerySet[InboxEntry]:
    return InboxEntry.objects.filter(recipient_id=player, created_at__gt=times.now() - KEPT)


def page(player: str, last: Place, most: int) -> list[store.Entry]:
    return store.page(player, times.now() - KEPT, last, most)


def unread(player: str) -> int:
    return store.count_unread(player, times.now() - KEPT)


@transaction.atomic
def mark_read(player: str, until: str | None = None) -> None:
    entries = of(player).filter(is_read=False)
    if until:
        if (last := InboxEntry.objects.filter(recipient_id=player, id=until).first()) is None:
            raise Invalid({"until": [gettext_noop("Your inbox has no such notice.")]})
        entries = entries.filter(Q(created_at__lt=last.created_at) | Q(created_at=last.created_at, id__lte=last.id))
    if entries.update(is_read=True):
        changes.note("inbox", [player])


def resolve(entries: QuerySet[InboxEntry], outcome: str, is_own_answer: bool = False) -> None:
    """Say what became of what these notices ask, in the transaction that does it. An empty outcome reopens them."""
    if found := dict(entries.exclude(outcome=outcome).values_list("id", "recipient_id")):
        InboxEntry.objects.filter(id__in=found).update(outcome=outcome, **{"is_read": True} if is_own_answer else {})
        changes.note("inbox", found.values())


def drop_from_blocked(blocker: str, blocked: str, **signal: Any) -> None:
    drop(InboxEntry.objects.filter(recipient_id=blocker, player_id=blocked))


def drop(entries: QuerySet[InboxEntry]) -> None:
    changes.note("inbox", entries.values_list("recipient_id", flat=True))
    entries.delete()


def show(entries: Sequence[InboxEntry | store.Entry], language: str | None = None) -> list[dict[str, Any]]:
    """One player's entries. Without `language`, they are worded in that player's."""
    if entries and language is None:
        language = accounts.language_of(UUID(entries[0].notice.recipient))
    with translation.override(language):
        return [*map(_shown, entries, wording.word([entry.notice for entry in entries]))]


def _shown(entry: InboxEntry | store.Entry, words: types.Words) -> dict[str, Any]:
    notice, is_resolved = entry.notice, bool(entry.outcome)
    return {
        "id": str(entry.id),
        "type": notice.type,
        "at": times.stamp(notice.at),
        "read": entry.is_read or is_resolved,
        "resolved": is_resolved,
        "title": words.title,
        "text": gettext(types.of(notice).outcomes.get(entry.outcome, types.OVER)) if is_resolved else words.text,
        "player": notice.player,
        "match": notice.match,
        "contest": notice.contest,
    }


@periodic("old_notices", every=timedelta(hours=1))
def drop_old() -> Steps:
    return delete_in_steps(InboxEntry.objects.filter(created_at__lte=times.now() - KEPT))

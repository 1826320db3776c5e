"""The lists on a player's screen. An app that `games` does not know adds its own to `registered`."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Count, QuerySet
from django.utils.formats import date_format
from django.utils.translation import gettext

from accounts.models import FriendState, Player
from accounts.services.social import friends
from common.admin.base import link

LISTED = 20


class Part(NamedTuple):
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[object]]
    total: int
    note: str = ""

    @classmethod
    def of(
        cls, title: str, columns: Sequence[str], found: QuerySet[Any], cells: Callable[[Any], Sequence[object]]
    ) -> "Part":
        """The first of what is `found`, in two queries."""
        return cls(title, columns, [cells(row) for row in found[:LISTED]], found.count())


def shown_to(staff: Any, player: Player) -> Iterable[Part]:
    return [part(player) for part, permission in registered.items() if staff.has_perm(permission)]


def when(moment: datetime | None) -> str | None:
    return date_format(moment, "SHORT_DATETIME_FORMAT") if moment else None


def _identities(player: Player) -> Part:
    return Part.of(
        gettext("Identities"),
        [gettext("provider"), gettext("issuer"), gettext("linked")],
        player.identities.order_by("-id"),
        lambda row: [row.provider_name, row.issuer, when(row.linked_at)],
    )


def _devices(player: Player) -> Part:
    def cells(row: Any) -> list[object]:
        service = row.push_service or (gettext("webhook") if row.push_token else None)
        return [row.name, when(row.created_at), when(row.last_seen), service, when(row.pushed_at), row.push_answer]

    columns = [gettext("name"), gettext("signed in"), gettext("last seen"), gettext("push service")]
    columns += [gettext("last push"), gettext("the push service's answer")]
    return Part.of(gettext("Devices"), columns, player.devices.order_by("-last_seen", "id"), cells)


def _friends(player: Player) -> Part:
    counts = dict(friends.of(str(player.id)).values_list("state").annotate(Count("other")))
    newest = (
        friends.of(str(player.id), FriendState.FRIEND).select_related("other").order_by("-since", "-other_id")[:LISTED]
    )
    waiting = {"sent": counts.get(FriendState.SENT, 0), "received": counts.get(FriendState.RECEIVED, 0)}
    return Part(
        gettext("Friends"),
        [gettext("name"), gettext("username"), gettext("since")],
        [[link("accounts_player", row.other_id, row.other), row.other.username, when(row.since)] for row in newest],
        counts.get(FriendState.FRIEND, 0),
        gettext("Unanswered requests: %(sent)s sent, %(received)s received.") % waiting,
    )


# In the order shown, each with the permission that it needs.
registered: dict[Callable[[Player], Part], str] = {
    _identities: "accounts.view_player",
    _devices: "accounts.view_device",
    _friends: "accounts.view_player",
}

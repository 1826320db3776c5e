"""What this app holds about a player."""

from typing import Any

from accounts import data_registry
from accounts.data_registry import PersonalData
from accounts.models import Player
from accounts.notices import inbox, types
from accounts.notices.models import InboxEntry, PushDelivery
from common.db.chunks import pages_of


def _export_inbox(player: Player) -> dict[str, Any]:
    pages = pages_of(inbox.of(str(player.id)), "created_at", "id")
    return {"inbox": (inbox.show(page, player.language) for page in pages)}


def _erased_with_player() -> list[str]:
    return types.names(lambda type: type.erased_with_player)


def _erase_inbox(player: Player) -> None:
    """Other players keep what they were told of a match, which holds only the id."""
    InboxEntry.objects.filter(recipient_id=player.id).delete()
    InboxEntry.objects.filter(player_id=player.id, type__in=_erased_with_player()).delete()


def _merge_inbox(guest: Player, player: Player) -> None:
    """What either was told of the other is dropped."""
    both = (guest.id, player.id)
    InboxEntry.objects.filter(recipient_id__in=both, player_id__in=both).delete()
    InboxEntry.objects.filter(recipient_id=guest.id).update(recipient_id=player.id)
    InboxEntry.objects.filter(player_id=guest.id).update(player_id=player.id)


def _erase_pushes(player: Player) -> None:
    PushDelivery.objects.filter(recipient_id=player.id).delete()
    PushDelivery.objects.filter(player_id=player.id, type__in=_erased_with_player()).delete()


def _merge_pushes(guest: Player, player: Player) -> None:
    """Those to the guest end with the guest's devices."""
    PushDelivery.objects.filter(recipient_id=player.id, player_id=guest.id).delete()
    PushDelivery.objects.filter(player_id=guest.id).update(player_id=player.id)


data_registry.register(
    "notices",
    [
        PersonalData([InboxEntry], _export_inbox, _erase_inbox, _merge_inbox),
        PersonalData([PushDelivery], "These last a day at most, and repeat other news.", _erase_pushes, _merge_pushes),
    ],
)

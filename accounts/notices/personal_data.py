"""What this app holds about a player."""

from functools import partial
from typing import Any

from django.db.models import Exists, OuterRef, Q

from accounts import data_registry
from accounts.data_registry import PersonalData
from accounts.models import Block, Player
from accounts.notices import inbox, types
from accounts.notices.models import InboxEntry, Interaction, PushDelivery
from accounts.services import changes
from common.db.chunks import pages_of


def _export_inbox(player: Player) -> dict[str, Any]:
    pages = pages_of(inbox.of(str(player.id)), "created_at", "id")
    return {"inbox": (inbox.show(page, player.language) for page in pages)}


def _erased_with_player() -> list[str]:
    return types.names(lambda type: type.erased_with_player)


def _erase_inbox(player: Player) -> None:
    """Other players keep what they were told of a match, which holds only the id."""
    InboxEntry.objects.filter(recipient_id=player.id).delete()
    inbox.drop(InboxEntry.objects.filter(player_id=player.id, type__in=_erased_with_player()))


def _merge_inbox(guest: Player, player: Player) -> None:
    told = InboxEntry.objects.filter(player_id=guest.id).values_list("recipient_id", flat=True)
    changes.note("inbox", [player.id, *told.distinct()])
    _merge(InboxEntry, guest, player)
    is_blocked = Exists(Block.objects.filter(blocker_id=OuterRef("recipient_id"), blocked_id=OuterRef("player_id")))
    inbox.drop(InboxEntry.objects.filter(is_blocked, Q(recipient_id=player.id) | Q(player_id=player.id)))


def _merge(model: type[InboxEntry | Interaction], guest: Player, player: Player) -> None:
    """Give the guest's rows to the player, and drop those between the two."""
    both = (guest.id, player.id)
    model.objects.filter(recipient_id__in=both, player_id__in=both).delete()
    model.objects.filter(recipient_id=guest.id).update(recipient_id=player.id)
    model.objects.filter(player_id=guest.id).update(player_id=player.id)


def _erase_interactions(player: Player) -> None:
    Interaction.objects.filter(Q(player_id=player.id) | Q(recipient_id=player.id)).delete()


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
        PersonalData(
            [Interaction], "These last two days, and repeat notices.", _erase_interactions, partial(_merge, Interaction)
        ),
        PersonalData([PushDelivery], "These last a day at most, and repeat other news.", _erase_pushes, _merge_pushes),
    ],
)

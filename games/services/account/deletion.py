"""Take a copy of an account, or delete it."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import chain

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from accounts import data_registry
from accounts.models import Device, Player
from accounts.services import erasure
from accounts.services.auth import passwords
from common import limits, times
from common.runtime import tasks
from games import models
from games.engine.events import Json
from games.services.lobby import leaving

GUEST_LIFETIME = timedelta(days=30)
# For how long a request that began before its player was erased may still write.
RACING = timedelta(minutes=10)


def export(player: Player) -> Json:
    """Whole, in memory."""
    parts = export_in_batches(player).items()
    return {name: [*chain.from_iterable(part)] if isinstance(part, Iterator) else part for name, part in parts}


def export_in_batches(player: Player, to_staff: bool = False) -> Json:
    """For `views.streamed`."""
    limits.EXPORTS.hit(str(player.id))
    return data_registry.export(player, to_staff=to_staff)


def delete(player: str, checked: Player | None = None) -> None:
    """The account goes last, so that a call which is cut off can simply be made again.

    `checked` is the player as they were when their password allowed this. A reset since then saves the account.
    """
    leaving.quit_all(player)
    with transaction.atomic():
        if checked and not passwords.is_current(checked, lock=True) and Player.objects.filter(id=player).exists():
            raise passwords.WrongPassword
        erasure.erase(player)


def finish_deletions() -> None:
    """A request that raced a deletion may have joined a match, or left a row behind."""
    lately = Player._base_manager.filter(deleted_at__gte=times.now() - RACING)
    for player in map(str, lately.values_list("id", flat=True)):
        with tasks.surviving(f"Finishing the deletion of {player}"):
            # A merged guest's matches are handed over, and must not be resigned.
            if models.Merge.objects.filter(guest_id=player).exists():
                erasure.erase(player)
            else:
                delete(player)


def remove_idle_guests() -> None:
    long_ago = times.now() - GUEST_LIFETIME
    played = Exists(models.Participant.objects.filter(player=OuterRef("pk")))
    seen = Exists(Device.objects.filter(player=OuterRef("pk"), last_seen__gt=long_ago))
    idle = Player.objects.filter(~played, ~seen, is_guest=True, created_at__lte=long_ago)
    # One with a confirmed address can sign in by it, and so has more to lose than a token.
    idle = idle.filter(email_confirmed=False)
    for guest in list(idle.values_list("id", flat=True)):
        with tasks.surviving(f"Removing the guest {guest}"), transaction.atomic():
            # They may have come back since the list was made.
            if found := idle.select_for_update().filter(id=guest).first():
                erasure.erase(str(guest))
                models.Standing.objects.filter(player_id=guest).delete()
                found.delete()


def erase_beside(mine: QuerySet[models.Participant], player: Player | None = None) -> None:
    """Events hold only ids, and stay for the other players' sake.

    So does why the staff acted on a match with others in it, if `player` is there to say which names to take out.
    """
    models.LocalName.objects.filter(match_id__in=mine.filter(is_host=True).values("match_id")).delete()
    if player:
        present = models.Participant.objects.filter(match_id=OuterRef("match_id"), player__deleted_at=None)
        shared = Exists(present.exclude(player_id=player.id))
        erasure.forget_name(player, mine.filter(shared).values_list("match_id", flat=True))
        mine = mine.filter(~shared)
    erasure.forget_reasons(mine.values_list("match_id", flat=True))

"""Delete an account, at its owner's or the staff's wish, or because a guest has gone quiet."""

from datetime import timedelta
from functools import partial
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from accounts import data_registry, signals, store
from accounts.models import Device, Player
from accounts.services import erasure
from accounts.services.auth import passwords
from common import times
from common.runtime.jobs.kinds import Steps, each, job, periodic
from games import models
from games.services.lobby import leaving, quick_matches

GUEST_LIFETIME = timedelta(days=30)


@transaction.atomic
def delete(player: str, checked: Player | None = None) -> None:
    """Erase the account, and then end its matches.

    `checked` is the player as they were when their password allowed this. A reset since then saves the account.
    """
    # This cannot wait for the job: a stranger would be seated beside them.
    quick_matches.stop_asking(player)
    if checked and not passwords.is_current(checked, lock=True) and Player.objects.filter(id=player).exists():
        raise passwords.WrongPassword
    _erase(player)
    finish_deletion.run_after_commit(player)


def _erase(player: str) -> None:
    was_there = store.lock([player])
    erasure.erase(player)
    if was_there:
        signals.deleted.send(Player, player=player)


@job("deletion")
def finish_deletion(player: str) -> Steps:
    """It erases again, since a request that raced the deletion may have left a row behind."""
    erasure.erase(player)
    yield from leaving.quit_matches(player)


@periodic("idle_guests", every=timedelta(hours=1))
def remove_idle_guests() -> Steps:
    long_ago = times.now() - GUEST_LIFETIME
    played = Exists(models.Participant.objects.filter(player=OuterRef("pk")))
    seen = Exists(Device.objects.filter(player=OuterRef("pk"), last_seen__gt=long_ago))
    # One with a confirmed address can sign in by it, and so has more to lose than a token.
    idle = Player.objects.filter(~played, ~seen, is_guest=True, email_confirmed=False, created_at__lte=long_ago)
    for data in data_registry.registered():
        if data.keeps_guests is not None:
            idle = idle.exclude(Exists(data.keeps_guests.filter(player_id=OuterRef("pk"))))
    return each([*idle.values_list("id", flat=True)], partial(_remove_if_among, idle))


@transaction.atomic
def _remove_if_among(idle: QuerySet[Player], guest: UUID) -> None:
    """They may have come back since the list was made."""
    # The lock has a query to itself, so that the next one sees all that its last holder stored.
    Player.objects.select_for_update().filter(id=guest).exists()
    if found := idle.filter(id=guest).first():
        _erase(str(guest))
        models.Standing.objects.filter(player_id=guest).delete()
        found.delete()
        if models.HeldSeat.objects.filter(player_id=guest).exists():
            finish_deletion.schedule(guest)


def erase_beside_the_log(mine: QuerySet[models.Participant], player: Player | None = None) -> None:
    """Erase what is kept beside these matches' events. The events hold only ids, and stay for the others' sake.

    So does why the staff acted on a match with others in it, if `player` is there to say which names to take out.
    """
    models.LocalName.objects.filter(match_id__in=mine.filter(is_host=True).values("match_id")).delete()
    if player:
        present = models.Participant.objects.filter(match_id=OuterRef("match_id"), player__deleted_at=None)
        shared = Exists(present.exclude(player_id=player.id))
        erasure.forget_name(player, mine.filter(shared).values_list("match_id", flat=True))
        mine = mine.filter(~shared)
    erasure.forget_reasons(mine.values_list("match_id", flat=True))

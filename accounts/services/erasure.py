"""Erase a person's data, as each app's holdings say. `games.services.departures` ends their matches first."""

from collections.abc import Iterable
from uuid import UUID

from django.contrib.admin.models import LogEntry
from django.db import transaction

from accounts import holdings
from accounts.models import ERASED_NAME, MailToken, Player, UsedIdToken
from common import times
from common.batches import batches


@transaction.atomic
def erase(player_id: str) -> None:
    """The row stays, empty, so that the staff's log and the matches still have something to point at."""
    for player in Player._base_manager.select_for_update(no_key=True).filter(id=player_id):
        holdings.erase(player)
        deleted_at = player.deleted_at or times.now()
        blank = Player(id=player.id, name=ERASED_NAME, created_at=player.created_at, deleted_at=deleted_at)
        blank.set_unusable_password()
        blank.save(force_update=True)


def forget_reasons(subjects: Iterable[UUID]) -> None:
    """The staff's log keeps who did what to these, but not the reasons that they typed, which may name the person."""
    for batch in batches(map(str, subjects)):
        for entry in LogEntry.objects.filter(object_id__in=batch):
            entry.change_message = entry.change_message.partition(":")[0]
            entry.save()


def drop_expired_tokens() -> None:
    MailToken.objects.filter(expires_at__lte=times.now()).delete()
    UsedIdToken.objects.filter(expires_at__lte=times.now()).delete()

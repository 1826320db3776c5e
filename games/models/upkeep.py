"""Short-lived rows. Losing them loses no move."""

from django.db import models

from accounts.notices.models import StoredNotice
from common.runtime.jobs.deliveries import Delivery


class Heartbeat(models.Model):
    """One row: when a server last showed that it was up, when the last outage ended, and until when clocks wait."""

    beat_at = models.DateTimeField()
    resumed_at = models.DateTimeField()
    paused_until = models.DateTimeField(null=True, db_column="held_until")

    class Meta:
        db_table = "games_pulse"
        default_permissions = ()


class Ticket(models.Model):
    """The quick match that a player last asked for, and when."""

    player_id = models.UUIDField(primary_key=True)
    match_id = models.UUIDField()
    size = models.SmallIntegerField()
    # Null once the match is known to have started.
    asked_at = models.DateTimeField(null=True, db_index=True)

    class Meta:
        default_permissions = ()


class Reminder(models.Model):
    """A deadline that its player has been warned of."""

    pk = models.CompositePrimaryKey("match_id", "deadline")
    match_id = models.UUIDField()
    deadline = models.DateTimeField()

    class Meta:
        default_permissions = ()


class Notification(StoredNotice, Delivery):  # type: ignore[misc]  # both have `created_at`
    """A notice on its way to the webhook. Beware that the column `player_id` holds its recipient."""

    recipient_id = models.UUIDField(db_column="player_id")
    player_id = models.UUIDField(null=True, db_column="from_player_id")
    detail = models.TextField(default="", db_default="")

    class Meta:
        default_permissions = ()

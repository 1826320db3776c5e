"""Rows for finding matches. `rebuild` makes them again from the log, and `verify` checks them."""

from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _


class Status(models.TextChoices):
    WAITING = "waiting", _("waiting")
    PLAYING = "playing", _("playing")
    FINISHED = "finished", _("finished")
    CANCELLED = "cancelled", _("cancelled")
    VOIDED = "voided", _("voided")


class Visibility(models.TextChoices):
    PUBLIC = "public", _("public")
    UNLISTED = "unlisted", _("unlisted")
    PRIVATE = "private", _("private")


class Kind(models.TextChoices):
    SOLO = "solo", _("solo")
    BOT = "bot", _("against the bot")
    LOCAL = "local", _("one device")
    ONLINE = "online", _("online")
    QUICK = "quick", _("quick match")


LONG_CLOCK = Q(status="playing", clock_seconds__gte=3600)
# Ended matches are never due, and nor are boards. SQLite would not use an index whose condition named statuses.
KEYS_MAY_EXPIRE = Q(keys_expired=False, due_at=None)
# A derived row's links are not constraints, so that one which is missing fails no move and blocks no deletion.
LOOSE: dict[str, Any] = {"on_delete": models.DO_NOTHING, "db_constraint": False, "db_index": False}


class Match(models.Model):
    id = models.UUIDField(primary_key=True)
    status = models.CharField(_("status"), max_length=16, choices=Status)
    kind = models.CharField(_("kind"), max_length=16, choices=Kind)
    visibility = models.CharField(_("visibility"), max_length=16, choices=Visibility)
    listed = models.BooleanField(_("listed"))
    rated = models.BooleanField(_("rated"))
    seats = models.SmallIntegerField(_("seats"))
    clock_seconds = models.IntegerField(_("clock, in seconds"), null=True)
    version = models.IntegerField(_("events"))
    created_at = models.DateTimeField(_("created"))
    updated_at = models.DateTimeField(_("last event"))
    due_at = models.DateTimeField(null=True)
    # It waits only for players whose seats are held, and so is left out of the public list, even if `listed`.
    all_held = models.BooleanField(db_default=False)
    # The keys of its moves have been forgotten. A row that is made again starts with False, which does no harm.
    keys_expired = models.BooleanField(db_default=False)
    # Unused. Servers of format 2 read it, so it stays until none can be running.
    holds_version = models.IntegerField(db_default=0)

    class Meta:
        verbose_name = _("match")
        verbose_name_plural = _("matches")
        default_permissions = ("view",)
        permissions = [("moderate_match", "Can cancel or void a match"), ("export_match", "Can export match history")]
        indexes = [
            models.Index(fields=["created_at", "id"], name="match_newest"),
            models.Index(fields=["status", "created_at", "id"], name="match_by_status"),
            models.Index(fields=["created_at", "id"], condition=Q(listed=True), name="match_listed"),
            models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="match_due"),
            models.Index(fields=["due_at"], condition=LONG_CLOCK, name="match_on_a_long_clock"),
            models.Index(fields=["created_at", "id"], condition=KEYS_MAY_EXPIRE, name="match_with_keys"),
        ]

    def __str__(self) -> str:
        return str(self.id)


class Participant(models.Model):
    """A player who hosts or sits in a match. It repeats the match's status and time, so that history is one index."""

    pk = models.CompositePrimaryKey("match", "player")
    match = models.ForeignKey(Match, related_name="participants", **LOOSE)
    player = models.ForeignKey(settings.AUTH_USER_MODEL, related_name="participations", **LOOSE)
    seat = models.SmallIntegerField(null=True)
    is_host = models.BooleanField()
    status = models.CharField(max_length=16, choices=Status)
    created_at = models.DateTimeField()
    # The last change other than a move in mid-play. It lets a player's stream make up for a lost broadcast.
    changed_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(fields=["player", "created_at", "match"], name="participant_history"),
            models.Index(fields=["player", "status", "created_at", "match"], name="participant_by_status"),
            models.Index(fields=["player", "changed_at"], name="participant_changed"),
            models.Index(
                fields=["player", "ended_at", "match"], condition=Q(ended_at__isnull=False), name="participant_ended"
            ),
        ]


class HeldSeat(models.Model):
    """A free seat of a waiting match, that only this player may take."""

    pk = models.CompositePrimaryKey("match", "player")
    match = models.ForeignKey(Match, related_name="held_seats", **LOOSE)
    player = models.ForeignKey(settings.AUTH_USER_MODEL, related_name="held_seats", **LOOSE)
    seat = models.SmallIntegerField()

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["player"], name="held_seat_by_player")]

from typing import Any
from uuid import UUID

from django.db import models
from django.db.models import Q

from accounts.models import Device
from accounts.notices.notice import Notice
from common.db.sql import Row
from common.runtime.jobs.deliveries import Delivery


class StoredNotice(models.Model):
    """The columns of a notice. Its ids are not constraints, so that it never makes a move or a deletion fail."""

    type = models.CharField(max_length=32)
    recipient_id = models.UUIDField()
    created_at = models.DateTimeField()
    player_id = models.UUIDField(null=True)
    match_id = models.UUIDField(null=True)
    contest_id = models.UUIDField(null=True)
    detail = models.TextField(blank=True)
    version = models.IntegerField(null=True)

    class Meta:
        abstract = True

    @staticmethod
    def columns(notice: Notice) -> Row:
        return {
            "type": notice.type,
            "recipient_id": UUID(notice.recipient),
            "created_at": notice.at,
            "player_id": _as_column(notice.player),
            "match_id": _as_column(notice.match),
            "contest_id": _as_column(notice.contest),
            "detail": notice.detail,
            "version": notice.version,
        }

    @property
    def notice(self) -> Notice:
        about = map(_from_column, (self.player_id, self.match_id, self.contest_id))
        return Notice._make([self.type, str(self.recipient_id), self.created_at, *about, self.detail, self.version])


class InboxEntry(StoredNotice):
    id = models.UUIDField(primary_key=True)
    is_read = models.BooleanField(default=False)
    # What became of what it asks: one of its type's `outcomes`, or empty while it stands.
    outcome = models.CharField(max_length=16, db_default="")

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(fields=["recipient_id", "created_at", "id"], name="inbox_newest"),
            models.Index(fields=["recipient_id"], condition=Q(is_read=False), name="inbox_unread"),
            models.Index(fields=["player_id", "created_at"], name="inbox_from"),
            models.Index(fields=["created_at"], name="inbox_oldest"),
        ]


class PushDelivery(StoredNotice, Delivery):
    """One notice on its way to one device."""

    # Counted, because a match's pushes must reach a device in the order in which they were stored.
    id = models.BigAutoField(primary_key=True)  # type: ignore[assignment]
    device_id = models.UUIDField()
    queue = models.TextField()
    # A `your_turn` that also stands for the `match_started` of the same change.
    starts_match = models.BooleanField(default=False)
    # A worker is sending it, as opposed to waiting for its next try.
    is_under_way = models.BooleanField(default=False)
    # On its way from the sender's thread to `settle`.
    outcome: tuple[Device, str | Exception] | None = None

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(fields=["queue", "due_at"], name="push_due"),
            models.Index(fields=["device_id", "match_id"], name="push_to_device"),
        ]


class Interaction(models.Model):
    """Something that one player lately did to another, as daily limits count it. Its ids are not constraints either."""

    kind = models.CharField(max_length=32)
    player_id = models.UUIDField()
    recipient_id = models.UUIDField(db_index=True)
    created_at = models.DateTimeField(db_index=True)

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["player_id", "kind", "created_at"], name="interaction_from")]


class VapidKey(models.Model):
    """There is one row. Browsers' subscriptions work only with the key that they were made for."""

    pem = models.TextField()
    public = models.TextField()

    class Meta:
        default_permissions = ()


def _as_column(id: str | None) -> UUID | None:
    return UUID(id) if id else None


def _from_column(id: Any) -> str | None:
    return str(id) if id else None

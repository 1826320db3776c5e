import uuid

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from common import times


class ServiceKey(models.Model):
    """A revoked key keeps its row, so that staff can still see what it was."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(_("name"), max_length=40)
    key_hash = models.CharField(max_length=64, unique=True, editable=False)
    can_write = models.BooleanField(_("may write"), default=False)
    created_at = models.DateTimeField(_("created"), default=times.now, editable=False)
    revoked_at = models.DateTimeField(_("revoked"), null=True, editable=False)

    class Meta:
        verbose_name = _("service key")
        verbose_name_plural = _("service keys")
        # With no permission to give, only superusers see these.
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["name"], condition=Q(revoked_at=None), name="working_key_name")]

    def __str__(self) -> str:
        return self.name


class FeedEntry(models.Model):
    """See `feed.py`."""

    id = models.BigAutoField(primary_key=True)
    # Both are null until the entry is numbered. Entries that were numbered together share a random mark.
    position = models.BigIntegerField(null=True)
    mark = models.BigIntegerField(null=True)
    # Both are empty in the last entry that has expired, which stays so that a cursor at it still works.
    type = models.CharField(max_length=32)
    data = models.TextField()
    at = models.DateTimeField()

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["position"], condition=Q(position__isnull=False), name="feed_position")
        ]
        indexes = [models.Index(fields=["id"], condition=Q(position=None), name="feed_unnumbered")]

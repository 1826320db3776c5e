"""The ways into an account. Tokens are kept only as hashes."""

import uuid
from datetime import timedelta

from django.db import models
from django.utils.translation import gettext_lazy as _

from accounts.models.player import Player
from common import times
from common.courier import Parcel


class Device(models.Model):
    """One sign-in."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="devices", verbose_name=_("player"))
    token_hash = models.CharField(max_length=64, unique=True, editable=False)
    name = models.CharField(_("name"), max_length=100, blank=True)
    push_token = models.TextField(blank=True, editable=False)
    created_at = models.DateTimeField(_("signed in"), default=times.now, editable=False)
    last_seen = models.DateTimeField(_("last seen"), default=times.now, db_index=True)

    class Meta:
        verbose_name = _("device")
        verbose_name_plural = _("devices")
        default_permissions = ("view",)

    def __str__(self) -> str:
        return self.name or str(self.id)


class Identity(models.Model):
    """An account at an OpenID issuer."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="identities")
    issuer = models.TextField()
    subject = models.CharField(max_length=255)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["issuer", "subject"], name="identity_has_one_owner")]


class UsedIdToken(models.Model):
    token_hash = models.CharField(max_length=64, primary_key=True)
    expires_at = models.DateTimeField(db_index=True)

    class Meta:
        default_permissions = ()


class Purpose(models.TextChoices):
    CONFIRM = "confirm"
    RESET = "reset"


class Letter(Parcel):
    """A mail to send. Its token is made only then, so that none is ever stored."""

    purpose = models.CharField(max_length=8, choices=Purpose)
    email_key = models.TextField()
    # A reset has none: its address is looked up later, so that a request takes the same time whoever it names.
    player = models.ForeignKey(Player, models.CASCADE, null=True, related_name="letters")

    @property
    def lifetime(self) -> timedelta:
        """Whoever asked for a reset has stopped waiting after an hour."""
        return timedelta(hours=1) if self.purpose == Purpose.RESET else super().lifetime


class MailToken(models.Model):
    token_hash = models.CharField(max_length=64, primary_key=True)
    player = models.ForeignKey(Player, models.CASCADE, related_name="mail_tokens")
    purpose = models.CharField(max_length=8, choices=Purpose)
    email_key = models.TextField()
    expires_at = models.DateTimeField(db_index=True)

    class Meta:
        default_permissions = ()

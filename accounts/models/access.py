"""The ways into an account. Tokens are kept only as hashes."""

import uuid
from datetime import timedelta

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from accounts.models.player import Player
from common import times
from common.runtime.jobs.deliveries import Delivery

PUSH_SERVICES = ("apns", "apns_sandbox", "fcm", "web")


class Head(models.Func):
    """The start of a push token, since a whole one may be too long for an index."""

    LENGTH = 200
    # Not a parameter, or SQLite would not see that a query matches the index.
    template = f"substr(%(expressions)s, 1, {LENGTH})"


class Device(models.Model):
    """One sign-in."""

    NO_IDENTITY = 0

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="devices", verbose_name=_("player"))
    token_hash = models.CharField(max_length=64, unique=True, editable=False)
    name = models.CharField(_("name"), max_length=100, blank=True)
    # An identity's id, or `NO_IDENTITY`. Null if an earlier release stored the device, which did not keep this.
    signed_in_with = models.BigIntegerField(null=True, editable=False)
    # For the webhook, which is sent every one of these.
    push_token = models.TextField(blank=True, editable=False)
    # A registration for our own pushes. Its address is a token or an endpoint, and its queue names the worker.
    push_service = models.CharField(_("push service"), max_length=16, null=True, editable=False)
    push_queue = models.TextField(null=True, editable=False)
    push_address = models.TextField(null=True, editable=False)
    push_keys = models.JSONField(null=True, editable=False)
    push_registered_at = models.DateTimeField(null=True, editable=False)
    pushed_at = models.DateTimeField(_("last push"), null=True, editable=False)
    push_answer = models.TextField(_("the push service's answer"), null=True, editable=False)
    created_at = models.DateTimeField(_("signed in"), default=times.now, editable=False)
    last_seen = models.DateTimeField(_("last seen"), default=times.now, db_index=True)

    class Meta:
        verbose_name = _("device")
        verbose_name_plural = _("devices")
        default_permissions = ("view",)
        indexes = [
            models.Index(Head("push_token"), name="device_push_token"),
            models.Index(Head("push_address"), name="device_push_address"),
        ]

    def __str__(self) -> str:
        return self.name or str(self.id)


class Identity(models.Model):
    """An account at an OpenID issuer."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="identities")
    issuer = models.TextField()
    subject = models.CharField(max_length=255)
    # These two are unknown for a link from a database of format 1.
    provider = models.CharField(max_length=100, null=True)
    linked_at = models.DateTimeField(null=True)
    had_password = models.BooleanField(null=True)
    # An earlier release linked this without the account's password, so a reset unlinks it. No new link is so.
    is_unproven = models.BooleanField(default=False, db_default=False)
    # By client id, kept only so that they can be revoked.
    refresh_tokens = models.JSONField(null=True)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["issuer", "subject"], name="identity_has_one_owner")]

    @property
    def provider_name(self) -> str:
        named = (name for name, provider in settings.OIDC_PROVIDERS.items() if provider["issuer"] == self.issuer)
        return self.provider or next(named, self.issuer)


class Revocation(Delivery):
    """A refresh token that its issuer is still to be told to revoke. It names no player."""

    issuer = models.TextField()
    client_id = models.TextField()
    refresh_token = models.TextField()

    @property
    def lifetime(self) -> timedelta:
        return timedelta(days=30)


class UsedIdToken(models.Model):
    token_hash = models.CharField(max_length=64, primary_key=True)
    expires_at = models.DateTimeField(db_index=True)

    class Meta:
        default_permissions = ()


class Purpose(models.TextChoices):
    CONFIRM = "confirm"
    RESET = "reset"
    # Links that staff pass on themselves.
    RECOVER = "recover"
    ENROLL = "enroll"
    # Warnings, which hold no link.
    CHANGED = "changed"
    LINKED = "linked"
    RECOVERY = "recovery"


class OutgoingEmail(Delivery):
    """A mail to send. Its token is made only then, so that none is ever stored."""

    purpose = models.CharField(max_length=8, choices=Purpose)
    email_key = models.TextField()
    # Only for a warning, which must reach an address that the account may have lost by then.
    address = models.EmailField(default="", db_default="")
    # A reset has none: its address is looked up later, so that a request takes the same time whoever it names.
    player = models.ForeignKey(Player, models.CASCADE, null=True, related_name="+")
    # Why the last try failed, for the staff. It holds no address.
    failure = models.TextField(default="", db_default="")

    class Meta(Delivery.Meta):
        db_table = "accounts_letter"

    @property
    def lifetime(self) -> timedelta:
        """Whoever asked for a reset has stopped waiting after an hour. The rest outlast the verifying of a sender."""
        return timedelta(hours=1) if self.purpose == Purpose.RESET else timedelta(days=5)


class MailToken(models.Model):
    """A link that works once. One that staff pass on has no `email_key`."""

    token_hash = models.CharField(max_length=64, primary_key=True)
    player = models.ForeignKey(Player, models.CASCADE, related_name="mail_tokens")
    purpose = models.CharField(max_length=8, choices=Purpose)
    email_key = models.TextField()
    expires_at = models.DateTimeField(db_index=True)

    class Meta:
        default_permissions = ()

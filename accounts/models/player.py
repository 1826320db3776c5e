import uuid
from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.hashers import check_password, make_password
from django.contrib.auth.models import PermissionsMixin
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from common import ids, times
from common.text import fold

LANGUAGES = [("en", "English"), ("pt-BR", "Português (Brasil)")]
ERASED_NAME = "Deleted player"


def validate_username(username: str) -> None:
    # Signing in tells a username from an address by the @, in any of its Unicode forms.
    if "@" in fold(username):
        raise ValidationError(_("A username has no @."))


class PlayerManager(BaseUserManager["Player"]):
    def get_queryset(self) -> models.QuerySet["Player"]:
        """A deleted player leaves an empty row, which nothing should find."""
        return super().get_queryset().filter(deleted_at=None)

    def banned(self) -> models.QuerySet["Player"]:
        return self.filter(Q(banned_until=None) | Q(banned_until__gt=times.now()), banned_at__isnull=False)

    def search(self, term: str) -> models.QuerySet["Player"]:
        """By id, or by any part of the name, username or address."""
        if ids.is_id(key := fold(term)):
            return self.filter(id=key)
        return self.filter(Q(name_key__contains=key) | Q(username_key__contains=key) | Q(email_key__contains=key))

    def get_by_natural_key(self, username: str | None) -> "Player":
        return self.get(username_key=fold(username or ""))

    def create_superuser(self, username: str, password: str | None = None, email: str = "") -> "Player":
        player = self.model(username=username, name=username, email=email, is_guest=False)
        player.is_staff = player.is_superuser = True
        player.set_password(password)
        player.save(using=self._db)
        return player


class Player(AbstractBaseUser, PermissionsMixin):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(_("name"), max_length=40)
    # Each key is its column folded, for comparing and searching.
    name_key = models.TextField(editable=False)
    username = models.CharField(_("username"), max_length=40, unique=True, null=True, validators=[validate_username])
    username_key = models.TextField(unique=True, null=True, editable=False)
    email = models.EmailField(_("email"), blank=True)
    email_key = models.TextField(blank=True, editable=False)
    email_confirmed = models.BooleanField(_("email confirmed"), default=False)
    language = models.CharField(_("language"), max_length=8, choices=LANGUAGES, default="en")
    is_guest = models.BooleanField(_("guest"), default=True)
    is_staff = models.BooleanField(_("staff"), default=False)
    created_at = models.DateTimeField(_("joined"), default=times.now, editable=False, db_index=True)
    banned_at = models.DateTimeField(_("banned"), null=True, editable=False)
    banned_until = models.DateTimeField(_("banned until"), null=True, editable=False)
    ban_reason = models.TextField(_("reason for the ban"), blank=True, editable=False)
    deleted_at = models.DateTimeField(null=True, editable=False)

    USERNAME_FIELD = "username"
    EMAIL_FIELD = "email"
    objects: ClassVar[PlayerManager] = PlayerManager()

    class Meta:
        verbose_name = _("player")
        verbose_name_plural = _("players")
        default_permissions = ("view",)
        permissions = [
            ("moderate_player", "Can ban, rename and sign out a player"),
            ("export_player", "Can export a player's data"),
            ("erase_player", "Can erase a player"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["email_key"], condition=Q(email_confirmed=True), name="confirmed_email_once"
            )
        ]
        indexes = [
            models.Index(fields=["banned_at"], condition=Q(banned_at__isnull=False), name="player_banned"),
            models.Index(fields=["deleted_at"], condition=Q(deleted_at__isnull=False), name="player_deleted"),
        ]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.username_key = fold(self.username) if self.username else None
        self.name_key, self.email_key = fold(self.name), fold(self.email)
        super().save(*args, **kwargs)

    def check_password(self, raw_password: str | None) -> bool:
        return check_password(raw_password, self.password, self._rehash)

    def _rehash(self, raw_password: str) -> None:
        """Django renews an outdated hash with a plain save, which could undo a reset made in the meantime."""
        row, fresh = Player.objects.filter(id=self.id), make_password(raw_password)
        if row.filter(password=self.password).update(password=fresh):
            self.password = fresh
        elif (stored := row.first()) and check_password(raw_password, stored.password):
            # It was only renewed by another sign-in.
            self.password = stored.password

    @property
    def is_banned(self) -> bool:
        return self.banned_at is not None and (self.banned_until is None or self.banned_until > times.now())

    @property
    def is_active(self) -> bool:  # type: ignore[override]
        """Django asks this before it lets anyone into the admin."""
        return not self.is_banned

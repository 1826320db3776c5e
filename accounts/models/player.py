import re
import uuid
from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.hashers import check_password, make_password
from django.contrib.auth.models import PermissionsMixin
from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from accounts import signals
from common import ids, times
from common.db import sql
from common.db.database import Bytewise
from common.text import codes, languages, lookalikes, searching
from common.text.folding import fold, password_forms

ERASED_NAME = "Deleted player"
CODE_LENGTH = 8
CHALLENGERS = ("anyone", "friends")
SEARCHED = ("name", "username", "email", "new_email")
# The web client tells guests of one name apart by the end of their ids, as in "Ana #3f9c".
_TAGGED = re.compile(r"(.*)#([0-9a-f]{4})")


def validate_username(username: str) -> None:
    # Signing in tells a username from an address by the @, in any of its Unicode forms.
    if "@" in fold(username):
        raise ValidationError(_("A username has no @."))


def _spelled(username: str) -> Q:
    spelling = lookalikes.spelling(username)
    return Q(username_spelling=spelling) | Q(former_username=spelling)


class PlayerManager(BaseUserManager["Player"]):
    def get_queryset(self) -> models.QuerySet["Player"]:
        """A deleted player leaves an empty row, which nothing should find."""
        return super().get_queryset().filter(deleted_at=None)

    def banned(self) -> models.QuerySet["Player"]:
        return self.filter(Q(banned_until=None) | Q(banned_until__gt=times.now()), banned_at__isnull=False)

    def not_banned(self) -> models.QuerySet["Player"]:
        return self.filter(Q(banned_at=None) | Q(banned_until__lte=times.now()))

    def search(self, term: str) -> models.QuerySet["Player"]:
        """By id or friend code, by a username in any spelling, or by words from the name, username and addresses."""
        if ids.is_id(key := fold(term)):
            return self.filter(id=key)
        whole = Q(code=codes.plain(term)) | _spelled(term)
        if tagged := _TAGGED.fullmatch(key):
            name, tag = tagged.groups()
            whole |= Q(id__endswith=tag) & (searching.in_key(name, "search_key") if name else Q())
        return self.filter(whole | searching.in_key(term, "search_key"))

    def get_by_natural_key(self, username: str | None) -> "Player":
        if (player := self.named(username or "")) is None:
            raise self.model.DoesNotExist
        return player

    def named(self, username: str) -> "Player | None":
        """Another spelling finds a player only if it could mean nobody else: old usernames may be spelled alike."""
        found = [*self.filter(username_key=fold(username))] or [*self.spelled(username)]
        return found[0] if len(found) == 1 else None

    def spelled(self, username: str) -> models.QuerySet["Player"]:
        return self.filter(_spelled(username))

    def unused_code(self) -> str:
        while sql.run("SELECT 1 FROM accounts_player WHERE code = %s", [code := codes.new_code(CODE_LENGTH)]):
            pass
        return code

    def create_superuser(self, username: str, password: str | None = None, email: str = "") -> "Player":
        player = self.model(username=username, name=username, email=email)
        player.is_staff = player.is_superuser = True
        player.set_password(password)
        player.save_as_member()
        return player


class Player(AbstractBaseUser, PermissionsMixin):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(_("name"), max_length=40)
    # Each key is its column folded, for comparing and searching.
    name_key = models.TextField(editable=False)
    username = models.CharField(_("username"), max_length=40, unique=True, null=True, validators=[validate_username])
    username_key = models.TextField(unique=True, null=True, editable=False)
    # From `lookalikes`.
    username_spelling = models.TextField(null=True, editable=False, db_index=True)
    username_look = models.TextField(null=True, editable=False, db_index=True)
    code = models.CharField(_("friend code"), max_length=CODE_LENGTH, unique=True, null=True, editable=False)
    # The `SEARCHED` columns without accents.
    search_key = models.TextField(default="", db_default="", editable=False)
    # Only servers of format 2 read this. It is kept current until it is dropped, or it would hold former names.
    keyed_from = models.TextField(default="", db_default="", editable=False)
    chose_name = models.BooleanField(default=False, db_default=False, editable=False)
    # The names and the username that staff have taken away. See `services/names/removed_names.py`.
    removed_names = models.JSONField(null=True, editable=False)
    # The spelling of that username. Nobody is shown it, but it still signs in, so nobody else may take it.
    former_username = models.TextField(null=True, editable=False)
    email = models.EmailField(_("email"), blank=True)
    email_key = models.TextField(blank=True, editable=False)
    email_confirmed = models.BooleanField(_("email confirmed"), default=False)
    # An address that is to replace a confirmed one, once it is confirmed itself.
    new_email = models.EmailField(_("new email, not yet confirmed"), blank=True, default="", db_default="")
    accepted_terms = models.CharField(_("terms accepted"), max_length=40, null=True, editable=False)
    accepted_terms_at = models.DateTimeField(_("terms accepted at"), null=True, editable=False)
    avatar = models.CharField(max_length=32, null=True, editable=False)
    muted = models.JSONField(null=True, editable=False)
    challenges_from = models.CharField(max_length=8, default="anyone", db_default="anyone", editable=False)
    language = models.CharField(_("language"), max_length=8, choices=languages.choices, default="en")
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
            ("recover_player", "Can make a link that hands over a player's account"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["email_key"], condition=Q(email_confirmed=True), name="confirmed_email_once"
            )
        ]
        indexes = [
            models.Index(fields=["banned_at"], condition=Q(banned_at__isnull=False), name="player_banned"),
            models.Index(fields=["deleted_at"], condition=Q(deleted_at__isnull=False), name="player_deleted"),
            models.Index(Bytewise("username_spelling"), "id", name="player_by_username"),
            models.Index(
                fields=["former_username"], condition=Q(former_username__isnull=False), name="player_former_username"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.prepare_to_save()
        super().save(*args, **kwargs)

    @transaction.atomic(savepoint=False)
    def save_as_member(self) -> None:
        is_new, was_guest, self.is_guest = self._state.adding, self.is_guest, False
        self.save()
        if is_new:
            signals.created.send(Player, player=str(self.id))
        if was_guest:
            signals.registered.send(Player, player=str(self.id))

    def prepare_to_save(self) -> None:
        self.work_out_keys()
        if self.code is None and self.deleted_at is None:
            self.code = Player.objects.unused_code()

    def work_out_keys(self) -> None:
        self.username_key = fold(self.username) if self.username else None
        self.name_key, self.email_key = fold(self.name), fold(self.email)
        self.username_spelling = self.username and lookalikes.spelling(self.username)
        self.username_look = self.username and lookalikes.look(self.username)
        self.keyed_from = " ".join(getattr(self, column) or "" for column in SEARCHED)
        self.search_key = lookalikes.unaccented(self.keyed_from)

    def set_password(self, raw_password: str | None) -> None:
        super().set_password(raw_password and password_forms(raw_password)[0])

    def check_password(self, raw_password: str | None) -> bool:
        forms = [] if raw_password is None else password_forms(raw_password)
        return any(check_password(form, self.password, self._rehash) for form in forms)

    def _rehash(self, raw_password: str) -> None:
        """Django renews an outdated hash with a plain save, which could undo a reset made in the meantime."""
        row, fresh = Player.objects.filter(id=self.id), make_password(raw_password)
        if row.filter(password=self.password).update(password=fresh):
            self.password = fresh
        elif (stored := row.first()) and check_password(raw_password, stored.password):
            # It was only renewed by another sign-in.
            self.password = stored.password

    @property
    def confirmed_email(self) -> str:
        return self.email if self.email_confirmed else ""

    @property
    def unconfirmed_email(self) -> str:
        return self.new_email if self.email_confirmed else self.email

    @property
    def latest_email(self) -> str:
        return self.unconfirmed_email or self.email

    @property
    def is_banned(self) -> bool:
        return self.banned_at is not None and (self.banned_until is None or self.banned_until > times.now())

    @property
    def is_active(self) -> bool:  # type: ignore[override]
        """Django asks this before it lets anyone into the admin."""
        return not self.is_banned

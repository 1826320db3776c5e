from datetime import datetime

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from common import times
from games.engine.rules import Rules
from games.models.derived import LOOSE, Status

MOST_BOARDS = 18
NAME_LENGTH = 60
# A board that is cancelled or voided counts for nothing.
COUNTING = ("playing", "finished")
STATUSES = ("upcoming", "open", "ended", "cancelled")


class ContestKind(models.TextChoices):
    DAILY = "daily", _("daily")
    PUBLIC = "public", _("public")
    UNLISTED = "unlisted", _("unlisted")


class Contest(models.Model):
    id = models.UUIDField(primary_key=True)
    kind = models.CharField(_("kind"), max_length=8, choices=ContestKind)
    # Empty for a daily one, once its host is erased, and if it held a name that staff took from its host.
    name = models.CharField(_("name"), max_length=NAME_LENGTH)
    host = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, related_name="+", verbose_name=_("host"), **LOOSE)
    date = models.DateField(null=True, unique=True)
    starts_at = models.DateTimeField(_("starts"))
    ends_at = models.DateTimeField(_("ends"))
    # For a daily one that follows days on which no server ran: when the one before it ended.
    off_since = models.DateTimeField(null=True)
    stored_rules = models.JSONField()
    # One for each board, in hex.
    secrets = models.JSONField()
    cancelled_at = models.DateTimeField(null=True)
    # Closing it goes in steps: the last player who has been told, and when all was done.
    told_until = models.UUIDField(null=True)
    closed_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name = _("contest")
        verbose_name_plural = _("contests")
        default_permissions = ("add", "view")
        permissions = [("cancel_contest", "Can cancel a contest")]
        indexes = [
            models.Index(fields=["kind", "starts_at", "id"], name="contest_newest"),
            models.Index(fields=["host"], condition=Q(host__isnull=False), name="contest_host"),
            models.Index(fields=["ends_at"], condition=Q(closed_at=None), name="contest_unclosed"),
        ]

    def __str__(self) -> str:
        if self.date:
            return gettext("Daily box, %(date)s") % {"date": self.date.isoformat()}
        return self.name or gettext("A contest")

    @property
    def rules(self) -> Rules:
        return Rules(**self.stored_rules)

    @property
    def boards(self) -> int:
        return len(self.secrets)

    @property
    def over_at(self) -> datetime:
        return self.cancelled_at or self.ends_at

    @property
    def status(self) -> str:
        if self.cancelled_at:
            return "cancelled"
        now = times.now()
        return "upcoming" if now < self.starts_at else "open" if now < self.ends_at else "ended"

    @property
    def is_over(self) -> bool:
        return self.status in ("ended", "cancelled")


class Board(models.Model):
    """One player's match in a contest. It is derived from that match's events."""

    match_id = models.UUIDField(primary_key=True)
    contest = models.ForeignKey(Contest, related_name="+", **LOOSE)
    player = models.ForeignKey(settings.AUTH_USER_MODEL, related_name="+", **LOOSE)
    number = models.SmallIntegerField()
    status = models.CharField(max_length=16, choices=Status)
    # These three are null unless it is finished.
    score = models.BigIntegerField(null=True)
    par = models.BigIntegerField(null=True)
    lost = models.FloatField(null=True)

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(fields=["contest", "player", "number"], name="board_of_player"),
            models.Index(fields=["contest"], condition=Q(status="playing"), name="board_unfinished"),
        ]


class Entrant(models.Model):
    """A player who has begun a contest, with the sums of their finished boards. An erased player has no row."""

    pk = models.CompositePrimaryKey("contest", "player")
    contest = models.ForeignKey(Contest, related_name="entrants", **LOOSE)
    player = models.ForeignKey(settings.AUTH_USER_MODEL, related_name="+", **LOOSE)
    boards = models.SmallIntegerField(db_default=0)
    total = models.BigIntegerField(db_default=0)
    lost = models.FloatField(db_default=0)

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(fields=["contest", "-boards", "total", "lost", "player"], name="entrant_ranking"),
            models.Index(fields=["player"], name="entrant_player"),
        ]

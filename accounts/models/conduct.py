"""What keeps play civil."""

import uuid

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from accounts.models.player import Player
from common import times
from common.text.folding import plain_words


class Block(models.Model):
    blocker = models.ForeignKey(Player, models.CASCADE, related_name="blocks", db_index=False)
    blocked = models.ForeignKey(Player, models.CASCADE, related_name="blocked_by")
    created_at = models.DateTimeField(default=times.now)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["blocker", "blocked"], name="block_once")]


class Report(models.Model):
    class Reason(models.TextChoices):
        NAME = "name", _("name")
        CHEATING = "cheating", _("cheating")
        OTHER = "other", _("other")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="reports", verbose_name=_("player"))
    reporter = models.ForeignKey(
        Player, models.SET_NULL, null=True, related_name="reports_made", verbose_name=_("reporter")
    )
    # What the player was called when reported. Null in a report that did not keep it.
    name = models.CharField(_("name when reported"), max_length=40, null=True)
    username = models.CharField(_("username when reported"), max_length=40, null=True)
    reason = models.CharField(_("reason"), max_length=16, choices=Reason)
    match_id = models.UUIDField(_("match"), null=True)
    text = models.TextField(_("text"), blank=True)
    created_at = models.DateTimeField(_("created"), default=times.now, db_index=True)
    closed_at = models.DateTimeField(_("closed"), null=True)

    class Meta:
        verbose_name = _("report")
        verbose_name_plural = _("reports")
        default_permissions = ("view",)
        permissions = [("close_report", "Can close a report")]
        indexes = [models.Index(fields=["created_at"], condition=Q(closed_at=None), name="report_open")]

    def __str__(self) -> str:
        return f"{self.get_reason_display().capitalize()}, {self.created_at:%Y-%m-%d %H:%M}"

    @property
    def called(self) -> str | None:
        return f"{self.name} (@{self.username})" if self.username else self.name


def validate_word(word: str) -> None:
    if not plain_words(word):
        raise ValidationError(_("A word needs a letter, a digit or an emoji."))


class RefusedWord(models.Model):
    word = models.CharField(
        _("word"),
        max_length=40,
        unique=True,
        validators=[validate_word],
        help_text=_("Case, accents and spacing do not matter. Names that are already in use are not changed."),
    )
    whole_word = models.BooleanField(
        _("only as a whole word"), default=False, help_text=_("Tick this if harmless names contain the word.")
    )

    class Meta:
        verbose_name = _("refused word")
        verbose_name_plural = _("refused words")

    def __str__(self) -> str:
        return self.word

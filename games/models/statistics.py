"""Derived rows that count finished matches. A voided match has none."""

from django.conf import settings
from django.db import models
from django.db.models import Q

from games.models.derived import LOOSE

# The columns of Standing that leaderboards are sorted by, each with the condition for being on that board.
BOARDS = {"rating": Q(rating__isnull=False)} | {
    f"{name}{period}": Q(**{f"{name}{period}__gt": 0})
    for name in ("rated_wins", "boxes_shut")
    for period in ("", "_month", "_week")
}


class Counts(models.Model):
    turns = models.IntegerField(db_default=0)
    boxes_shut = models.IntegerField(db_default=0)
    best_score = models.IntegerField(null=True)
    score_total = models.BigIntegerField(db_default=0)
    decisions = models.IntegerField(db_default=0)
    best_decisions = models.IntegerField(db_default=0)

    class Meta:
        abstract = True


class Result(Counts):
    """One player in one match."""

    pk = models.CompositePrimaryKey("match_id", "player_id")
    match_id = models.UUIDField()
    player_id = models.UUIDField(db_index=True)
    ended_at = models.DateTimeField()
    rated = models.BooleanField()
    won = models.BooleanField()

    class Meta:
        default_permissions = ()


class Rating(models.Model):
    """One player in one rated match. Matches count in the order of `ended_at`, then of their ids."""

    pk = models.CompositePrimaryKey("match_id", "player_id")
    match_id = models.UUIDField()
    player_id = models.UUIDField()
    ended_at = models.DateTimeField()
    place = models.SmallIntegerField()
    mu_before = models.FloatField(db_default=0)
    sigma_before = models.FloatField(db_default=0)
    mu = models.FloatField(db_default=0)
    sigma = models.FloatField(db_default=0)

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(fields=["ended_at", "match_id"], name="rating_order"),
            models.Index(fields=["player_id", "ended_at", "match_id"], name="rating_history"),
        ]


class Rerating(models.Model):
    """Ratings from this position in their order onward may be out of date, and are being worked out again."""

    pk = models.CompositePrimaryKey("ended_at", "match_id")
    ended_at = models.DateTimeField()
    match_id = models.UUIDField()

    class Meta:
        default_permissions = ()


class Standing(Counts):
    """One player's totals."""

    player = models.OneToOneField(settings.AUTH_USER_MODEL, primary_key=True, related_name="standing", **LOOSE)
    # Copied from the player, so that a board is one index.
    registered = models.BooleanField(db_default=False)
    rating = models.IntegerField(null=True)
    matches = models.IntegerField(db_default=0)
    wins = models.IntegerField(db_default=0)
    rated_wins = models.IntegerField(db_default=0)
    rated_wins_month = models.IntegerField(db_default=0)
    rated_wins_week = models.IntegerField(db_default=0)
    boxes_shut_month = models.IntegerField(db_default=0)
    boxes_shut_week = models.IntegerField(db_default=0)
    # When a result next drops out of the week or the month, and the row must be counted again.
    stale_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(fields=["stale_at"], condition=Q(stale_at__isnull=False), name="standing_stale"),
            *(
                models.Index(fields=[f"-{column}", "player"], condition=Q(registered=True) & on, name=f"by_{column}")
                for column, on in BOARDS.items()
            ),
        ]

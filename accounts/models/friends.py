from typing import Any

from django.db import models

from accounts.models.player import Player

_LOOSE: dict[str, Any] = {"on_delete": models.CASCADE, "db_constraint": False, "db_index": False}


class FriendState(models.TextChoices):
    FRIEND = "friend"
    SENT = "sent"
    RECEIVED = "received"


class Friendship(models.Model):
    """One player's side of it. A request to someone who has blocked them has no other side."""

    pk = models.CompositePrimaryKey("player", "other")
    player = models.ForeignKey(Player, related_name="friendships", **_LOOSE)
    other = models.ForeignKey(Player, related_name="+", **_LOOSE)
    state = models.CharField(max_length=8, choices=FriendState)
    since = models.DateTimeField()

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(fields=["player", "since", "other"], name="friendship_newest"),
            models.Index(fields=["other"], name="friendship_other"),
        ]

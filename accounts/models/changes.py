from django.db import models


class Change(models.Model):
    """Something of a player's has changed. It lets a socket make up for a lost broadcast, and is soon deleted."""

    id = models.UUIDField(primary_key=True)
    # Not a constraint, so that it never makes a move or a deletion fail.
    player_id = models.UUIDField()
    what = models.CharField(max_length=16)
    created_at = models.DateTimeField(db_index=True)

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["player_id", "created_at"], name="change_of_player")]

from django.db import models


class Merge(models.Model):
    """A guest who was erased in favour of a player. It outlives a crash, so that every match is handed over."""

    guest_id = models.UUIDField(primary_key=True)
    player_id = models.UUIDField(db_index=True)
    # Of the guest's token, by which a repeated call is known.
    token_hash = models.CharField(max_length=64, unique=True)
    matches = models.IntegerField(default=0)
    # What the call answered, which may count matches that were still to be moved.
    answer = models.IntegerField(null=True)
    began_at = models.DateTimeField(db_index=True)
    ended_at = models.DateTimeField(null=True, db_index=True)

    class Meta:
        default_permissions = ()

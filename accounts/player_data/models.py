from django.db import models


class Value(models.Model):
    pk = models.CompositePrimaryKey("player_id", "key")
    # Not a constraint, so that it never makes a deletion fail.
    player_id = models.UUIDField()
    key = models.TextField()
    # UTF-8. PostgreSQL's text could not hold every character.
    content = models.BinaryField()
    version = models.BigIntegerField()
    updated_at = models.DateTimeField()

    class Meta:
        default_permissions = ()

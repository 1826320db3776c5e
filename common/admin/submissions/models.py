from django.db import models


class Submission(models.Model):
    """A form that has been carried out. `key` is a hash of all that was posted."""

    key = models.CharField(max_length=64, primary_key=True)
    expires_at = models.DateTimeField(db_index=True)

    class Meta:
        default_permissions = ()

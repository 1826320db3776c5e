import uuid

from django.db import migrations, models

import common.times


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="FeedEntry",
            fields=[
                ("id", models.BigAutoField(primary_key=True, serialize=False)),
                ("position", models.BigIntegerField(null=True)),
                ("mark", models.BigIntegerField(null=True)),
                ("type", models.CharField(max_length=32)),
                ("data", models.TextField()),
                ("at", models.DateTimeField()),
            ],
            options={
                "default_permissions": (),
                "indexes": [
                    models.Index(condition=models.Q(("position", None)), fields=["id"], name="feed_unnumbered")
                ],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("position__isnull", False)), fields=("position",), name="feed_position"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="ServiceKey",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=40, verbose_name="name")),
                ("key_hash", models.CharField(editable=False, max_length=64, unique=True)),
                ("can_write", models.BooleanField(default=False, verbose_name="may write")),
                ("created_at", models.DateTimeField(default=common.times.now, editable=False, verbose_name="created")),
                ("revoked_at", models.DateTimeField(editable=False, null=True, verbose_name="revoked")),
            ],
            options={
                "verbose_name": "service key",
                "verbose_name_plural": "service keys",
                "default_permissions": (),
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("revoked_at", None)), fields=("name",), name="working_key_name"
                    )
                ],
            },
        ),
    ]

import uuid

from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField()),
                ("due_at", models.DateTimeField(db_index=True)),
                ("attempts", models.SmallIntegerField(default=0)),
                ("kind", models.CharField(max_length=32)),
                ("subject", models.UUIDField()),
                ("scheduled_at", models.DateTimeField()),
            ],
            options={
                "abstract": False,
                "default_permissions": (),
                "indexes": [models.Index(fields=["kind", "subject"], name="job_by_kind")],
            },
        ),
    ]

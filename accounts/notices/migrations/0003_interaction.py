from datetime import timedelta
from typing import Any

from django.db import migrations, models

from common import times


def fill_from_the_inbox(apps: Any, schema_editor: Any) -> None:
    """Copy what the daily limits read in the inbox, and drop erased players' notices, which no chore looks for now."""
    alias, Interaction = schema_editor.connection.alias, apps.get_model("notices", "Interaction")
    inbox = apps.get_model("notices", "InboxEntry").objects.using(alias)
    erased = (
        apps.get_model("accounts", "Player")._base_manager.using(alias).filter(deleted_at__isnull=False).values("id")
    )
    inbox.filter(recipient_id__in=erased).delete()
    # A rematch offer is a `challenge` with a detail, and no limit counts it.
    counted = inbox.filter(type__in=["friend_request", "challenge", "challenge_declined"], detail="")
    recent = counted.filter(created_at__gt=times.now() - timedelta(days=2), player_id__isnull=False)
    rows = recent.exclude(player_id__in=erased).values("player_id", "recipient_id", "created_at", kind=models.F("type"))
    Interaction.objects.using(alias).bulk_create((Interaction(**row) for row in rows), batch_size=500)


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
        ("notices", "0002_push"),
    ]

    operations = [
        migrations.CreateModel(
            name="Interaction",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=32)),
                ("player_id", models.UUIDField()),
                ("recipient_id", models.UUIDField(db_index=True)),
                ("created_at", models.DateTimeField(db_index=True)),
            ],
            options={
                "default_permissions": (),
                "indexes": [models.Index(fields=["player_id", "kind", "created_at"], name="interaction_from")],
            },
        ),
        migrations.RunPython(fill_from_the_inbox, migrations.RunPython.noop),
    ]

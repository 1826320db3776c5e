"""Every move reads this table, so on PostgreSQL its index is built while other servers go on playing."""

from typing import Any

from django.db import migrations, models

INDEX = models.Index(
    fields=["former_username"], condition=models.Q(former_username__isnull=False), name="player_former_username"
)


def build(apps: Any, schema_editor: Any) -> None:
    options = {"concurrently": True} if schema_editor.connection.vendor == "postgresql" else {}
    # A try that was cut off may have left one, or half of one.
    schema_editor.execute(f"DROP INDEX {'CONCURRENTLY' if options else ''} IF EXISTS {INDEX.name}")
    schema_editor.add_index(apps.get_model("accounts", "player"), INDEX, **options)


def drop(apps: Any, schema_editor: Any) -> None:
    schema_editor.execute(f"DROP INDEX IF EXISTS {INDEX.name}")


class Migration(migrations.Migration):
    atomic = False
    dependencies = [("accounts", "0017_reported_name")]

    operations = [
        migrations.SeparateDatabaseAndState([migrations.RunPython(build, drop)], [migrations.AddIndex("player", INDEX)])
    ]

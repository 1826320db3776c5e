"""These tables are large, so on PostgreSQL their indexes are built while other servers go on storing moves."""

from typing import Any

from django.db import migrations, models

KEYS_MAY_EXPIRE = models.Q(keys_expired=False, due_at=None)
INDEXES = {
    "match": models.Index(fields=["created_at", "id"], condition=KEYS_MAY_EXPIRE, name="match_with_keys"),
    "receipt": models.Index(fields=["match_id"], name="receipt_of_match"),
}


def build(apps: Any, schema_editor: Any) -> None:
    options = {"concurrently": True} if schema_editor.connection.vendor == "postgresql" else {}
    for model, index in INDEXES.items():
        # A try that was cut off may have left one, or half of one.
        schema_editor.execute(f"DROP INDEX {'CONCURRENTLY' if options else ''} IF EXISTS {index.name}")
        schema_editor.add_index(apps.get_model("games", model), index, **options)


def drop(apps: Any, schema_editor: Any) -> None:
    for index in INDEXES.values():
        schema_editor.execute(f"DROP INDEX IF EXISTS {index.name}")


class Migration(migrations.Migration):
    atomic = False
    dependencies = [("games", "0012_keys_expired")]

    operations = [
        migrations.SeparateDatabaseAndState(
            [migrations.RunPython(build, drop)], [migrations.AddIndex(*added) for added in INDEXES.items()]
        )
    ]

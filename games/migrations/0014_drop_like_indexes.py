"""On PostgreSQL, Django gives each indexed text column a second index, for `LIKE 'prefix%'`. We never ask that."""

from typing import Any

from django.db import migrations

UNUSED = r"""
SELECT indexname FROM pg_indexes
WHERE schemaname = current_schema() AND tablename = ANY(%s) AND indexname LIKE '%%\_like'
"""


def drop(apps: Any, schema_editor: Any) -> None:
    if schema_editor.connection.vendor != "postgresql":
        return
    tables = [model._meta.db_table for app in ("accounts", "games") for model in apps.get_app_config(app).get_models()]
    with schema_editor.connection.cursor() as cursor:
        for (name,) in cursor.execute(UNUSED, [tables]).fetchall():
            cursor.execute(f"DROP INDEX CONCURRENTLY IF EXISTS {schema_editor.quote_name(name)}")


class Migration(migrations.Migration):
    atomic = False
    dependencies = [("accounts", "0012_change"), ("games", "0013_expiry_indexes")]

    operations = [migrations.RunPython(drop, migrations.RunPython.noop)]

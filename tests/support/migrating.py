from importlib import import_module
from types import SimpleNamespace

from django.apps import apps
from django.db import connection, transaction


@transaction.atomic
def fill_in_format_1():
    """Run the data migrations again, on rows that a test has made to look like the first release's."""
    for name in ("accounts.migrations.0008_fill_in_format_1", "games.migrations.0011_fill_in_format_1"):
        import_module(name).fill_in(apps, SimpleNamespace(connection=connection))

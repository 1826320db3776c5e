"""Copy a whole database to or from a SQLite file. That is a backup, a restore, and the move to PostgreSQL."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.apps import apps
from django.core.management import CommandError, call_command
from django.core.management.color import no_style
from django.db import connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor

from accounts.models import Player
from common.db.chunks import batches
from common.db.database import require_tables
from config.startup import prepare_database
from games.models import Event

FILE, LIVE = "file", "default"


def back_up(path: Path) -> None:
    """The file is the database at one moment, and appears only once it is whole."""
    require_tables()
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        (draft := Path(folder) / "backup").touch(0o600)
        if connection.vendor == "sqlite":
            _copy_file(Path(connection.settings_dict["NAME"]), draft)
        else:
            with _opened(draft), transaction.atomic():
                # Read PostgreSQL as it was at the first query, holding up no writer.
                connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                _copy_rows(LIVE, FILE)
        os.link(draft, path)


def restore(path: Path) -> None:
    """The file is left as it is. A copy of it is migrated, so it may come from any earlier version."""
    with tempfile.TemporaryDirectory() as folder:
        _copy_file(path, copy := Path(folder) / "copy")
        with _opened(copy, must_be_ours=True):
            prepare_database()
            if Event.objects.exists() or Player._base_manager.exists():
                raise CommandError("The database already holds players or matches. Restore into an empty one.")
            _copy_rows(FILE, LIVE)


def _copy_file(source: Path, target: Path) -> None:
    # Not a plain copy, which could miss what is still in the write-ahead log.
    source.stat()
    with closing(sqlite3.connect(source)) as reading, closing(sqlite3.connect(target)) as writing:
        reading.backup(writing)
        writing.execute("PRAGMA journal_mode=DELETE")


@contextmanager
def _opened(path: Path, must_be_ours: bool = False) -> Iterator[None]:
    config = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(path)}
    connections.settings[FILE] = connections.configure_settings({LIVE: config})[LIVE]
    try:
        loader = MigrationExecutor(connections[FILE]).loader
        if must_be_ours and ("games", "0001_initial") not in loader.applied_migrations:
            raise CommandError("This is not a Shut the Box database.")
        if loader.applied_migrations.keys() - loader.disk_migrations.keys():
            raise CommandError("This file is from a newer version. Upgrade first.")
        call_command("migrate", database=FILE, verbosity=0, skip_checks=True)
        yield
    finally:
        connections[FILE].close()


def _copy_rows(source: str, target: str) -> None:
    models, ops = apps.get_models(include_auto_created=True), connections[target].ops
    with transaction.atomic(target):
        # Migrating has made permissions and a group, whose ids may differ from the source's.
        ops.execute_sql_flush(ops.sql_flush(no_style(), [model._meta.db_table for model in models if model != Event]))
        for model in models:
            for batch in batches(model._base_manager.using(source).iterator()):
                model._base_manager.using(target).bulk_create(batch)
        ops.execute_sql_flush(ops.sequence_reset_sql(no_style(), models))

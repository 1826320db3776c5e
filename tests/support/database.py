from django.db import connection, transaction

from games.store import triggers
from tests.support.memory import forget_matches

# The rows that migrating leaves, such as permissions, by table.
_migrated = {}


def drop_triggers():
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("DROP TRIGGER IF EXISTS games_event_immutable ON games_event")
        else:
            for action in ("update", "delete", "replace"):
                cursor.execute(f"DROP TRIGGER IF EXISTS games_event_no_{action}")


def remember_as_empty():
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            _migrated[table] = cursor.execute(f"SELECT * FROM {table}").fetchall()
    del _migrated["django_migrations"]


@transaction.atomic
def empty():
    """Many times quicker than Django's `flush`, which makes the permissions again."""
    drop_triggers()
    with connection.cursor() as cursor:
        for table, rows in _migrated.items():
            cursor.execute(f"DELETE FROM {table}")
            if rows:
                row = f"({', '.join(['%s'] * len(rows[0]))})"
                cursor.execute(f"INSERT INTO {table} VALUES {', '.join([row] * len(rows))}", sum(rows, ()))
    triggers.install()
    forget_matches()


def dump(*tables):
    """Every row of these tables, or of all tables, for comparing and searching."""
    with connection.cursor() as cursor:
        return {
            table: sorted(map(repr, cursor.execute(f"SELECT * FROM {table}").fetchall()))
            for table in tables or connection.introspection.table_names()
        }

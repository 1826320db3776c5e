"""Run hand-written SQL. The ORM takes longer to build a query than the database takes to answer it."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cache, lru_cache
from typing import Any, TypeVar
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS
from django.db.models import JSONField, Model
from django.db.transaction import atomic

from common.db import commits, database, prepared
from common.db.chunks import batches

M = TypeVar("M", bound=Model)
Row = dict[str, Any]
# Rows in one statement. SQLite limits the number of values.
_CHUNK = 200


def run(statement: str, values: Sequence[Any] = ()) -> list[Any]:
    """Values are marked %s. Ids go in as UUIDs; `as_id` reads one that comes out."""
    connection = _ready_for(statement)
    with connection.wrap_database_errors:
        if connection.vendor == "sqlite":
            rows = connection.connection.execute(statement.replace("%s", "?"), [*map(_for_sqlite, values)])
            return [[*map(_from_sqlite, row)] for row in rows]
        if connection.unsent:
            return _send(connection, (statement, values))
        return prepared.run(connection.connection, statement, values, keep=not connection.pooled)


def execute(statement: str, values: Sequence[Any] = ()) -> None:
    """`run`, for a statement whose answer is not needed."""
    if getattr(database.current(), "unsent", None) is None:
        run(statement, values)
    else:
        _ready_for(statement).unsent.append((statement, values))


@contextmanager
def transaction() -> Iterator[None]:
    """`atomic`, with few round trips and no savepoint.

    On PostgreSQL, `execute`, `insert` and `upsert` are sent with the next query or the commit, so that is where their
    errors are raised.
    """
    connection = database.current()
    commit = [] if connection.in_atomic_block else [("COMMIT", ())]
    with atomic(savepoint=False):
        if connection.vendor == "sqlite" or connection.unsent is not None:
            yield
            return
        connection.unsent = []
        try:
            with connection.execute_wrapper(_after_the_unsent):
                yield
            if connection.unsent and not connection.needs_rollback:
                _send(connection, *commit)
        finally:
            connection.unsent = None


def _ready_for(statement: str) -> Any:
    connection = database.current()
    connection.ensure_connection()
    connection.validate_no_broken_transaction()
    commits.note_statement(connection, statement)
    if connection.queries_logged:
        connection.queries_log.append({"sql": statement, "time": "0"})
    return connection


def _send(connection: Any, *last: prepared.Statement) -> list[Any]:
    statements, connection.unsent = [*connection.unsent, *last], []
    with connection.wrap_database_errors:
        return prepared.run_all(connection.connection, statements)


def _after_the_unsent(run_query: Callable[..., Any], *query: Any) -> Any:
    if (connection := query[-1]["connection"]).unsent:
        _send(connection)
    return run_query(*query)


def select(model: type[M], rest: str, *values: Any) -> list[M]:
    """Instances of a model. `rest` follows `FROM table`."""
    start, names, loads = _columns(model)
    return [
        model.from_db(
            DEFAULT_DB_ALIAS, names, [v if v is None else load(v) for v, load in zip(row, loads, strict=True)]
        )
        for row in run(f"{start} {rest}", values)
    ]


@cache
def _columns(model: Any) -> tuple[str, list[str], list[Callable[[Any], Any]]]:
    table, fields = model._meta.db_table, model._meta.concrete_fields
    start = f"SELECT {', '.join(f'{table}.{field.column}' for field in fields)} FROM {table}"
    loads = [json.loads if isinstance(field, JSONField) else field.to_python for field in fields]
    return start, [field.attname for field in fields], loads


def by_ids(statement: str, column: str, ids: Collection[str], *values: Any) -> list[Any]:
    """Run a query that selects `{id}` first, where `{among}`. Any other `values` are marked after that.

    With many ids, making UUIDs would be most of its cost.
    """
    if not ids:
        return []
    condition, listed = among(column, ids)
    if database.current().vendor == "postgresql":
        return run(statement.format(id=f"{column}::text", among=condition), [listed, *values])
    by_hex = {one.replace("-", ""): one for one in ids}
    rows = run(statement.format(id=column, among=condition), [listed, *values])
    return [(by_hex[found], *rest) for found, *rest in rows]


def among(column: str, ids: Iterable[str]) -> tuple[str, str]:
    """A condition that the column holds one of the ids, and its one value."""
    if database.current().vendor == "postgresql":
        return f"{column} = ANY(%s::uuid[])", "{" + ",".join(ids) + "}"
    return f"{column} IN (SELECT value FROM json_each(%s))", json.dumps([one.replace("-", "") for one in ids])


def locking() -> str:
    """Ends a query that locks its rows. On SQLite, a transaction already excludes every other."""
    return "FOR NO KEY UPDATE" if database.current().vendor == "postgresql" else ""


def marks(count: int) -> str:
    """For `IN (…)`. PostgreSQL refuses an empty list, where SQLite does not."""
    return ", ".join(["%s"] * count) or "NULL"


def as_id(value: UUID | str) -> str:
    return str(UUID(value) if isinstance(value, str) else value)


def insert(model: type[Model], rows: Iterable[Row]) -> None:
    _write(model, rows, None)


def save_new(instance: Model) -> None:
    """`insert`, for an instance that has its id, and no JSON. It sends no signal."""
    names = [field.attname for field in instance._meta.concrete_fields]
    insert(type(instance), [{name: getattr(instance, name) for name in names}])


def upsert(model: type[Model], rows: Iterable[Row], merging: Mapping[str, str] | None = None) -> None:
    """Insert, in order. A row that exists takes the new values, or `merging`'s: SQL over `old` and `excluded`."""
    if rows := list(rows):
        _write(model, rows, tuple((merging or {name: f"excluded.{name}" for name in rows[0]}).items()))


def _write(model: type[Model], rows: Iterable[Row], merging: tuple[tuple[str, str], ...] | None) -> None:
    for chunk in batches(rows, _CHUNK):
        columns = tuple(chunk[0])
        execute(_statement(model, columns, len(chunk), merging), [row[name] for row in chunk for name in columns])


@lru_cache(maxsize=256)
def _statement(model: Any, columns: tuple[str, ...], count: int, merging: tuple[tuple[str, str], ...] | None) -> str:
    values = ", ".join([f"({marks(len(columns))})"] * count)
    statement = f"INSERT INTO {model._meta.db_table} AS old ({', '.join(columns)}) VALUES {values}"
    if merging is None:
        return statement
    key = [field.column for field in model._meta.pk_fields]
    changes = ", ".join(f"{name} = {value}" for name, value in merging if name not in key)
    return f"{statement} ON CONFLICT ({', '.join(key)}) DO UPDATE SET {changes}"


def _for_sqlite(value: Any) -> Any:
    """As Django stores it. All our times are UTC."""
    if isinstance(value, UUID):
        return value.hex
    return str(value.replace(tzinfo=None)) if isinstance(value, datetime) else value


def _from_sqlite(value: Any) -> Any:
    return value.replace(tzinfo=UTC) if isinstance(value, datetime) else value

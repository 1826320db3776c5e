"""Statements on PostgreSQL, prepared or several at once, through psycopg's libpq layer.

A cursor gives up the interpreter lock several times for each query, and under load each time is a switch of threads.
One blocking call gives it up once.
"""

import hashlib
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any
from weakref import WeakKeyDictionary

import psycopg
from psycopg.adapt import Transformer
from psycopg.postgres import types
from psycopg.pq import DiagnosticField, Escaping, ExecStatus, Format, TransactionStatus
from psycopg.pq.abc import PGconn, PGresult

# The classes of error that a statement can get by being out of date: a column has another type, or it is gone.
_STALE = (b"0A", b"22", b"26", b"42")
# The names of the statements that each session has prepared.
_known: WeakKeyDictionary[psycopg.Connection, set[bytes]] = WeakKeyDictionary()
Statement = tuple[str, Sequence[Any]]


def run(connection: psycopg.Connection, statement: str, values: Sequence[Any], keep: bool = True) -> list[Any]:
    """Values are sent as text, and PostgreSQL infers their types. JSON comes back as text, as it does to Django.

    With `keep`, the session remembers the statement. One in a transaction is never kept: if it turned out to be out of
    date, it could not be tried again.
    """
    if not (keep and connection.autocommit):
        return run_all(connection, [(statement, values)])
    known = _known.setdefault(connection, set())
    return _rows(_run_kept(connection.pgconn, known, *_compiled(statement, len(values)), _texts(values)))


def run_all(connection: psycopg.Connection, statements: Sequence[Statement]) -> list[Any]:
    """In one round trip, stopping at the first that fails. Return the last one's rows."""
    libpq = connection.pgconn
    quote = Escaping(libpq).escape_literal
    script = [
        statement.encode() % tuple(b"NULL" if text is None else quote(text) for text in _texts(values))
        for statement, values in statements
    ]
    if not connection.autocommit and libpq.transaction_status == TransactionStatus.IDLE:
        # Django's atomic() leaves it to the first query to begin the transaction.
        script.insert(0, b"BEGIN")
    return _rows(libpq.exec_(b";\n".join(script)))


def _texts(values: Sequence[Any]) -> list[Any]:
    return [None if v is None else (rf"\x{v.hex()}" if isinstance(v, bytes) else str(v)).encode() for v in values]


def _rows(result: PGresult) -> list[Any]:
    columns = [(n, _loader(result.ftype(n))) for n in range(_checked(result).nfields)]
    get = result.get_value
    return [
        tuple([None if (text := get(row, n)) is None else load(text) for n, load in columns])
        for row in range(result.ntuples)
    ]


@cache
def _loader(oid: int) -> Callable[[bytes], Any]:
    """Django's loader of times is written in Python. With no connection to ask, psycopg's own gives UTC too."""
    return Transformer().get_loader(types["text"].oid if oid == types["jsonb"].oid else oid, Format.TEXT).load


def _run_kept(libpq: PGconn, known: set[bytes], name: bytes, numbered: bytes, texts: list[Any]) -> PGresult:
    if name not in known:
        _checked(libpq.prepare(name, numbered))
        known.add(name)
    result = libpq.exec_prepared(name, texts)
    if (result.error_field(DiagnosticField.SQLSTATE) or b"").startswith(_STALE):
        known.remove(name)
        libpq.exec_(b"DEALLOCATE " + name)
        return libpq.exec_params(numbered, texts)
    return result


@lru_cache(maxsize=512)
def _compiled(statement: str, count: int) -> tuple[bytes, bytes]:
    numbered = (statement % tuple(f"${n + 1}" for n in range(count))).encode()
    return b"stb_" + hashlib.sha256(numbered).hexdigest()[:32].encode(), numbered


def _checked(result: PGresult) -> PGresult:
    if result.status in (ExecStatus.TUPLES_OK, ExecStatus.COMMAND_OK):
        return result
    error = psycopg.errors.error_from_result(result)
    # Without a code, the error is libpq's own: the connection has gone.
    raise error if error.sqlstate else psycopg.OperationalError(str(error))

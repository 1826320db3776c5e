"""Prepared statements on PostgreSQL, through psycopg's libpq layer.

A cursor gives up the interpreter lock several times for each query, and under load each time is a switch of threads.
One blocking call gives it up once.
"""

import hashlib
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import psycopg
from psycopg.adapt import Transformer
from psycopg.pq import DiagnosticField, ExecStatus, TransactionStatus
from psycopg.pq.abc import PGconn, PGresult

# The classes of error that a statement can get by being out of date: a column has another type, or it is gone.
_STALE = (b"0A", b"22", b"26", b"42")


def run(connection: psycopg.Connection, statement: str, values: Sequence[Any], keep: bool = True) -> list[Any]:
    """Values are sent as text, and PostgreSQL infers their types. JSON comes back as text, as it does to Django.

    With `keep`, the session remembers the statement. One in a transaction is never kept: if it turned out to be out of
    date, it could not be tried again.
    """
    libpq, ours = connection.pgconn, vars(connection)
    if "our_loader" not in ours:
        ours.update(our_loader=Transformer(connection), our_statements=set())
    name, numbered = _compiled(statement, len(values))
    texts: list[Any] = [None if value is None else str(value).encode() for value in values]
    if keep and connection.autocommit:
        result = _run_kept(libpq, ours["our_statements"], name, numbered, texts)
    else:
        if not connection.autocommit and libpq.transaction_status == TransactionStatus.IDLE:
            # Django's atomic() leaves it to the first query to begin the transaction.
            _checked(libpq.exec_(b"BEGIN"))
        result = libpq.exec_params(numbered, texts)
    ours["our_loader"].set_pgresult(_checked(result))
    return ours["our_loader"].load_rows(0, result.ntuples, tuple) if result.ntuples else []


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

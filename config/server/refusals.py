"""Refusals as bytes, for requests that never reach the application."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from twisted.web.http import RESPONSES, datetimeToString

from common import context, times
from common.api.parsing import MAX_BYTES
from common.errors import Overloaded, Problem
from common.text import languages
from config import routing
from config.http import raw_headers, refusal, token_in

_date = lru_cache(maxsize=1)(datetimeToString)
# Only the plainest requests, about whose end no proxy could disagree with us. Twisted reads all the rest.
_HEAD = re.compile(rb"(GET|POST) (/[!->@-~]*)(?:\?[!-~]*)? HTTP/1\.1(\r\n(?:[\w-]+: [ -~]*\r\n){1,100})\r\n")
_TELLING = re.compile(
    rb"\n(content-length|transfer-encoding|expect|upgrade|connection|accept-language|x-request-id|authorization)"
    rb": ([^\r]*)",
    re.I,
)


class TurnedAway(NamedTuple):
    answer: bytes
    length: int  # of the whole request, some of which may still be on its way
    keeps_open: bool


def date() -> bytes:
    return _date(int(times.now().timestamp()))


def as_bytes(problem: Problem, accept_language: bytes | None) -> bytes:
    """On a connection that is about to close."""
    return _first_lines(problem, keeps_open=False) + _the_rest(problem, accept_language)


def turn_away(data: bytes) -> TurnedAway | None:
    """Refuse a request that `routing` would, from its first bytes.

    Twisted, Daphne and a task cost a third of a move: at three times capacity, that would leave no time for moves.
    """
    if not (routing.may_refuse() and (head := _HEAD.match(data))):
        return None
    telling = _TELLING.findall(head[3])
    headers = {name.lower(): value for name, value in telling}
    length, connection = headers.get(b"content-length", b"0"), headers.get(b"connection", b"keep-alive").lower()
    is_plain = len(headers) == len(telling) and not headers.keys() & {b"transfer-encoding", b"expect", b"upgrade"}
    if not (is_plain and len(length) < 6 and length.isdigit() and int(length) <= MAX_BYTES):
        return None
    if (problem := routing.turn_away(head[1].decode(), head[2].decode(), token_in(headers))) is None:
        return None
    keeps_open, request_id = connection == b"keep-alive", context.choose_id(headers.get(b"x-request-id"))
    rest = _overloaded(languages.preferred(headers.get(b"accept-language", b"").decode()), problem.retry_after)
    answer = b"%sX-Request-ID: %s\r\n%s" % (_first_lines(problem, keeps_open), request_id.encode(), rest)
    return TurnedAway(answer, head.end() + int(length), keeps_open)


def _first_lines(problem: Problem, keeps_open: bool) -> bytes:
    lines = b"HTTP/1.1 %d %s\r\nDate: %s\r\n" % (problem.status, RESPONSES[problem.status], date())
    return lines if keeps_open else lines + b"Connection: close\r\n"


def _the_rest(problem: Problem, accept_language: bytes | None) -> bytes:
    response = refusal(problem, accept_language)
    return b"\r\n".join([*map(b": ".join, raw_headers(response)), b"", response.content])


@cache
def _overloaded(language: str, retry_after: int) -> bytes:
    return _the_rest(Overloaded(retry_after), language.encode())

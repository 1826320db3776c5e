"""HTTP over ASGI: read the body, then run Django's synchronous handler in one hop to a lane.

Django's own ASGI handler visits a thread for each middleware and signal, which costs more than a move does.
"""

import time
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from http import HTTPStatus
from io import BytesIO
from typing import Any

from django.conf import settings
from django.core.handlers.asgi import ASGIRequest
from django.core.handlers.base import BaseHandler
from django.db import reset_queries
from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.urls import ResolverMatch
from django.utils import translation

from common import context, limits, metrics, request_log
from common.api.parsing import MAX_BYTES, Json
from common.api.problems import problem_response
from common.errors import Malformed, Overloaded, Problem, RateLimited, TooLarge, Unauthenticated, gettext_noop
from common.limits import requests
from common.runtime import lanes
from common.runtime.shares import Owner
from common.text import languages
from config.probes import PROBES
from config.routing import API_PREFIX, count_request, destination_of

Receive = Callable[[], Awaitable[Json]]
Send = Callable[[Json], Awaitable[None]]
Route = ResolverMatch | None


class HttpApplication(BaseHandler):
    def __init__(self) -> None:
        self.load_middleware()

    async def __call__(self, scope: Json, receive: Receive, send: Send) -> None:
        body, more = b"", True
        while more and len(body) <= MAX_BYTES:
            if (message := await receive())["type"] == "http.disconnect":
                return
            body, more = body + message.get("body", b""), message.get("more_body", False)
        headers = dict(scope["headers"])
        request_id = context.begin(headers.get(b"x-request-id"))
        address = requests.address_of(scope)
        try:
            if probe := PROBES.get(scope["path"].removesuffix("/")):
                limits.PROBES.hit(address)
                response: HttpResponseBase = await probe(headers.get(b"authorization", b""), Owner(address))
            else:
                response = await self._answer(_with_scheme(scope, headers), headers, body, address)
        except Problem as problem:
            response = refusal(problem, headers.get(b"accept-language"))
        response["X-Request-ID"] = request_id
        await _send(response, send, has_left_of(scope), Owner(address))

    async def _answer(self, scope: Json, headers: dict[bytes, bytes], body: bytes, address: str) -> HttpResponseBase:
        began = time.perf_counter()
        destination = destination_of(scope["method"], scope["path"].removeprefix(scope.get("root_path", "")))
        lane, rank, route = destination
        try:
            if len(body) > MAX_BYTES:
                raise TooLarge
            if _is_preflight(scope, headers):
                # It needs no thread. If it were refused with the real request, a browser would never see why that was.
                limits.FILES.hit(address)
                response, route = self._run(scope, body, route)
            else:
                owner = requests.admit(address, token_in(headers) if destination.checks_tokens else None)
                rank = requests.rank_for(owner.account, rank)
                has_left, match = has_left_of(scope), route.kwargs.get("id") if route else None
                response, route = await lanes.run(
                    self._run, scope, body, route, lane=lane, rank=rank, has_left=has_left, owner=owner, match=match
                )
                if response.status_code == Unauthenticated.status:
                    requests.count_refused_token(owner)
                elif rank <= lanes.Rank.MOVE and response.status_code == HTTPStatus.OK:
                    requests.note_move(owner)
        except Problem as problem:
            # A line in the log would cost more than these refusals do.
            logged = not isinstance(problem, Overloaded | RateLimited)
            _report(scope, route, problem.status, time.perf_counter() - began, logged)
            raise
        _report(scope, route, response.status_code, time.perf_counter() - began)
        return response

    def _run(self, scope: Json, body: bytes, route: Route) -> tuple[HttpResponseBase, Route]:
        if settings.DEBUG:
            reset_queries()
        try:
            request = ASGIRequest(scope, BytesIO(body))
        except (ValueError, LookupError) as error:
            raise Malformed(gettext_noop("The request cannot be read.")) from error
        # DRF would take a chunked body for an empty one.
        request.META["CONTENT_LENGTH"], request.resolver_match = str(len(body)), route
        return self.get_response(request), request.resolver_match


def token_in(headers: dict[bytes, bytes]) -> str | None:
    authorization = headers.get(b"authorization")
    return None if authorization is None else authorization.decode("latin-1").strip().rpartition(" ")[2]


def has_left_of(scope: Json) -> Callable[[], bool]:
    return (scope.get("extensions") or {}).get(context.HAS_LEFT_EXTENSION, lambda: False)


def _is_preflight(scope: Json, headers: dict[bytes, bytes]) -> bool:
    asks = scope["method"] == "OPTIONS" and b"access-control-request-method" in headers
    return asks and scope["path"].startswith(API_PREFIX)


def _with_scheme(scope: Json, headers: dict[bytes, bytes]) -> Json:
    """An https address means that a proxy ends TLS for us. Only its word that a request was plain gets a redirect."""
    if settings.SECURE_SSL_REDIRECT and headers.get(b"x-forwarded-proto") != b"http":
        return scope | {"scheme": "https"}
    return scope


def _report(scope: Json, route: Route, status: int, seconds: float, logged: bool = True) -> None:
    method, name = count_request(scope["method"], route, status)
    metrics.SECONDS.labels(name).observe(seconds)
    if not logged:
        return
    subject = route.kwargs.get("id") if route else None
    fields = {"method": method, "route": name, "id": subject, "status": status, "ms": round(1000 * seconds, 1)}
    request_log.write(scope, f"{method} {name} {subject or '-'} {status} {fields['ms']} ms", fields)


def refusal(problem: Problem, accept_language: bytes | None = None) -> HttpResponse:
    """The answer to a request that never reaches Django."""
    with translation.override(languages.preferred((accept_language or b"").decode("latin-1"))):
        response = problem_response(problem)
    response["Access-Control-Allow-Origin"] = "*"
    response["Access-Control-Expose-Headers"] = ", ".join(settings.CORS_EXPOSE_HEADERS)
    return response


def raw_headers(response: HttpResponseBase) -> list[tuple[bytes, bytes]]:
    if isinstance(response, HttpResponse) and response.status_code not in (204, 304):
        response["Content-Length"] = len(response.content)
    headers = [*response.items(), *(("Set-Cookie", c.output(header="").strip()) for c in response.cookies.values())]
    return [(name.encode("ascii"), value.encode("latin-1")) for name, value in headers]


async def send_refusal(problem: Problem, scope: Json, send: Send) -> None:
    headers = dict(scope["headers"])
    response = refusal(problem, headers.get(b"accept-language"))
    response["X-Request-ID"] = context.choose_id(headers.get(b"x-request-id"))
    await _send(response, send, has_left_of(scope))


async def _send(
    response: HttpResponseBase, send: Send, has_left: Callable[[], bool], owner: Owner | None = None
) -> None:
    await send({"type": "http.response.start", "status": response.status_code, "headers": raw_headers(response)})
    if isinstance(response, StreamingHttpResponse):
        parts: Iterator[Any] = iter(response)
        next_part = partial(lanes.run, next, parts, None, lane=lanes.BACKGROUND, owner=owner)
        while not has_left() and (part := await next_part()) is not None:
            await send({"type": "http.response.body", "body": part, "more_body": True})
    await send({"type": "http.response.body", "body": getattr(response, "content", b"")})

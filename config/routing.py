"""Choose a request's lane from its method and path alone, so that refusing it costs no thread and no query."""

from contextlib import suppress
from functools import lru_cache
from http import HTTPMethod
from itertools import product
from typing import NamedTuple

from django.conf import settings
from django.urls import Resolver404, ResolverMatch, get_resolver

from common import metrics
from common.errors import Overloaded
from common.limits import requests
from common.runtime import lanes
from common.runtime.lanes import Lane, Rank

API_PREFIX = "/api/v1"
# The forms that check or set a password.
_PASSWORD_PAGES = (
    "/admin/login",
    "/admin/password_change",
    "/admin/authenticator",
    "/account/reset",
    "/account/delete",
)
# What passes `turn_away` joins its lane a turn of the loop later, with all else that passed meanwhile.
_MARGIN = 1.5


class Destination(NamedTuple):
    lane: Lane
    rank: Rank = Rank.OTHER
    route: ResolverMatch | None = None

    @property
    def checks_tokens(self) -> bool:
        view = getattr(self.route.func, "cls", None) if self.route else None
        return bool(getattr(view, "authentication_classes", ()))


def destination_of(method: str, path: str) -> Destination:
    if not path.startswith(API_PREFIX):
        return Destination(lanes.PASSWORDS if method == "POST" and path.startswith(_PASSWORD_PAGES) else lanes.SLOW)
    if (route := api_route(path)) is None:
        return Destination(lanes.QUICK)
    view = getattr(route.func, "cls", None)
    if view is None or not hasattr(view, "lane"):
        return Destination(lanes.QUICK, Rank.OTHER, route)
    return Destination(view.lane, view.rank(**route.kwargs), route)


def may_refuse() -> bool:
    """A quick test, before `turn_away`."""
    return lanes.MOVES.is_behind(margin=_MARGIN) or lanes.QUICK.is_behind(margin=_MARGIN)


def turn_away(method: str, path: str, token: str | None) -> Overloaded | None:
    """For a server that can refuse a request without starting the application."""
    if not path.startswith(API_PREFIX):
        return None
    lane, rank, route = destination_of(method, path)
    if token:
        rank = requests.rank_for(requests.account_of(token), rank)
    if not isinstance(refusal := lanes.refusal(lane, rank, _MARGIN), Overloaded):
        return None
    count_request(method, route, refusal.status)
    return refusal


def count_request(method: str, route: ResolverMatch | None, status: int) -> tuple[str, str]:
    """By its route and not its path, which is the caller's text and may hold an invite code. Return both labels."""
    method, name = method if method in HTTPMethod.__members__ else "OTHER", "unknown"
    if route:
        name = route.url_name or f"/{route.route}"
    metrics.REQUESTS.labels(method, name, status).inc()
    return method, name


@lru_cache(maxsize=2048)
def api_route(path: str) -> ResolverMatch | None:
    """With or without a trailing slash, whichever way the route is written. A match's moves repeat their paths."""
    bare = path.removesuffix("/")
    for spelling, urlconf in product((bare, f"{bare}/"), settings.API_URLCONFS):
        with suppress(Resolver404):
            return get_resolver(urlconf).resolve(spelling)
    return None

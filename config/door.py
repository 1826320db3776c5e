"""Choose a request's lane from its method and path alone, so that refusing it costs no thread and no query."""

from contextlib import suppress
from typing import NamedTuple

from django.urls import Resolver404, ResolverMatch, get_resolver

from common import lanes
from common.lanes import Lane, Rank

API_PREFIX = "/api/v1"
# The forms that check or set a password.
_PASSWORD_PAGES = ("/admin/login", "/admin/password_change", "/account/reset", "/account/delete")


class Way(NamedTuple):
    lane: Lane
    rank: Rank = Rank.OTHER
    route: ResolverMatch | None = None


def way_for(method: str, path: str) -> Way:
    if not path.startswith(API_PREFIX):
        return Way(lanes.PASSWORDS if method == "POST" and path.startswith(_PASSWORD_PAGES) else lanes.SLOW)
    if (route := api_route(path)) is None:
        return Way(lanes.QUICK)
    view = getattr(route.func, "cls", None)
    if view is None or not hasattr(view, "lane"):
        return Way(lanes.QUICK, Rank.OTHER, route)
    return Way(view.lane, view.rank(**route.kwargs), route)


def api_route(path: str) -> ResolverMatch | None:
    """With or without a trailing slash, whichever way the route is written."""
    for spelling in (bare := path.removesuffix("/"), f"{bare}/"):
        with suppress(Resolver404):
            return get_resolver("config.api_urls").resolve(spelling)
    return None

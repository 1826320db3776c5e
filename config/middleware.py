import re
from collections.abc import Callable
from typing import Any

from corsheaders.middleware import CorsMiddleware
from django.http import HttpRequest, HttpResponseBase
from django.middleware.gzip import GZipMiddleware
from django.utils import translation

from accounts.services import app_settings
from common import context
from common.api.problems import problem_response
from common.errors import NotFound
from common.limits import addresses
from common.text import languages
from config.routing import API_PREFIX, api_route

Handler = Callable[[HttpRequest], HttpResponseBase]
GZIP_ABOVE = 1024
# Django looks only for the word.
_REFUSES_GZIP = re.compile(r"gzip\s*;\s*q=0(?:\.0*)?\s*(?:,|\Z)")


def answer_api(pages: Handler) -> Handler:
    """Answer the API here, ahead of the sessions, CSRF checks and redirects that only pages need."""
    api = CorsMiddleware(_call_api_view)

    def middleware(request: HttpRequest) -> HttpResponseBase:
        context.address.set(addresses.of_request(request))
        response = api(request) if request.path_info.startswith(API_PREFIX) else pages(request)
        assert isinstance(response, HttpResponseBase)
        return response

    return middleware


def _call_api_view(request: HttpRequest) -> HttpResponseBase:
    translation.activate(languages.preferred(request.META.get("HTTP_ACCEPT_LANGUAGE", "")))
    try:
        request.get_host()
        request.resolver_match = route = request.resolver_match or api_route(request.path_info)
        if route is None:
            raise NotFound
        stated = request.META.get("HTTP_X_APP_VERSION")
        if stated is not None and not getattr(getattr(route.func, "cls", None), "open_to_old_apps", False):
            app_settings.check_version(stated)
        response = route.func(request, *route.args, **route.kwargs)
        if hasattr(response, "render"):
            response = response.render()
    except Exception as error:
        response = problem_response(error)
    response["X-Content-Type-Options"] = "nosniff"
    # Django would log a 503 again, with the path.
    response._has_been_logged = True
    return _gzip.process_response(request, response) if _is_worth_compressing(request, response) else response


def _is_worth_compressing(request: HttpRequest, response: Any) -> bool:
    if request.method != "GET" or not (response.streaming or len(response.content) > GZIP_ABOVE):
        return False
    return not _REFUSES_GZIP.search(request.META.get("HTTP_ACCEPT_ENCODING", ""))


_gzip = GZipMiddleware(_call_api_view)

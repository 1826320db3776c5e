from collections.abc import Callable

from corsheaders.middleware import CorsMiddleware
from django.http import HttpRequest, HttpResponseBase
from django.utils import translation

from common import addresses, context, languages
from common.api.problems import problem_response
from common.errors import NotFound
from config.door import API_PREFIX, api_route

Handler = Callable[[HttpRequest], HttpResponseBase]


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
        response = route.func(request, *route.args, **route.kwargs)
        if hasattr(response, "render"):
            response = response.render()
    except Exception as error:
        response = problem_response(error)
    response["X-Content-Type-Options"] = "nosniff"
    # Django would log a 503 again, with the path.
    response._has_been_logged = True
    return response

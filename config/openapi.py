"""The API's documents."""

import threading
from functools import cache
from typing import Any

from django.http import HttpResponse
from django.utils import translation
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularSwaggerView
from rest_framework.request import Request

from accounts.api.base import IGNORING_TOKENS, PublicView
from common import ids
from common.api.fields import QueryChoice, Shape
from common.api.parsing import Json, validate
from common.api.schema import problem_codes
from common.api.views import answer
from common.errors import MethodNotAllowed
from common.runtime import lanes
from config.openapi_portable import portable
from games.live import asyncapi

# drf-spectacular keeps state in its views while it works.
_generating = threading.Lock()
APPS, SERVICE = "config.api_urls", "config.service_urls"
_INTRODUCTIONS = {
    APPS: """The API for the game's apps. To play a first match:

1. Call `POST /auth/guest`. Send its `token` with later calls, as `Authorization: Bearer TOKEN`.
2. Create a match with `POST /matches`.
3. Call `roll` or `shut`, as the match's `turn.action` says, until its `turn` is null.

In these descriptions, paths leave out `/api/v1`, and "the caller" is the player whose token you send. The WebSockets \
are described in `/api/v1/asyncapi.json`.

Send your app's platform and version with every call, as in `X-App-Version: ios/1.1.9`. An app that is older than the \
server's minimum gets 403 `app_outdated`. A banned player gets 403 `banned`.""",
    SERVICE: """The API for a studio's own server. Create a key with `shutthebox create_key NAME`, and send it with \
every call, as `Authorization: Bearer KEY`. Add `--write` to that command if the key must change anything: otherwise \
every call but `GET` is 403 `forbidden`. Never put a key in an app.""",
}
_FOR_EVERY_CALL = """
**Errors** are JSON, in the `Problem` shape. Act on the `code`. Each call lists its own codes, and these can come from \
any call:

- 400 `invalid`: a field or parameter is wrong or unknown, and `errors` says which. 400 `malformed`: the body is not \
valid JSON.
- 401 `unauthenticated`: the bearer token is missing, wrong or revoked.
- 404 `not_found`: what the path names does not exist, or you may not see it.
- 429 `rate_limited` and 503 `unavailable`: wait for the seconds in the `Retry-After` header, and try again.

**Requests:** sending null for an optional field is the same as leaving the field out, unless its description says \
otherwise. In the examples, replace ids, times and words in capitals with your own values.

**Answers** give times in UTC, and ids as UUIDs. They gain fields, values and event types over time, so ignore any \
that you do not know. This document allows for them. Add `?shapes=exact` to its URL to get closed enums and a union of \
event types instead, which suit TypeScript and validators."""


class DocumentQuery(Shape):
    shapes = QueryChoice(["portable", "exact"], default="portable")


@cache
def document(urlconf: str = APPS) -> Json:
    return portable(exact_document(urlconf))


@cache
def exact_document(urlconf: str = APPS) -> Json:
    with _generating, translation.override("en"):
        return SchemaGenerator(urlconf=urlconf).get_schema(public=True)


def tidy(result: Json, generator: Any, **context: Any) -> Json:
    """Add what drf-spectacular cannot know: closed bodies, problem codes, and an id's form and its 404."""
    schemas = result["components"]["schemas"]
    result["info"]["description"] = f"{_INTRODUCTIONS[generator.urlconf or APPS]}\n{_FOR_EVERY_CALL}"
    schemas["Problem"]["properties"]["code"] |= problem_codes()
    for operation in (operation for path in result["paths"].values() for operation in path.values()):
        for content in operation.get("requestBody", {}).get("content", {}).values():
            _close(content["schema"], schemas)
        for parameter in operation.get("parameters", ()):
            if parameter["in"] == "path" and parameter["name"] in ("id", "player"):
                parameter["schema"] = {"type": "string", "pattern": f"^{ids.ANY_CASE}$"}
        if any(parameter["in"] == "path" for parameter in operation.get("parameters", ())):
            not_found = operation["responses"]["400"] | {"description": "Not Found"}
            operation["responses"] = dict(sorted((operation["responses"] | {"404": not_found}).items()))
    return result


def _close(schema: Json, schemas: Json) -> None:
    if "$ref" in schema:
        schema = schemas[schema["$ref"].rpartition("/")[2]]
        schema["additionalProperties"] = False
    if "default" in schema:
        # Generators take a field with a default for one that is always there, and would make callers send it.
        schema["description"] = f"{schema.get('description', '')} The default is `{schema.pop('default')}`.".strip()
    items = [schema["items"]] if "items" in schema else []
    for inner in (*schema.get("properties", {}).values(), *schema.get("allOf", ()), *items):
        _close(inner, schemas)


@extend_schema(exclude=True)
class OpenApiView(PublicView):
    lane = lanes.SLOW
    urlconf = APPS

    def get(self, request: Request) -> HttpResponse:
        shapes = validate(DocumentQuery, {"shapes": request.query_params.get("shapes")})["shapes"]
        return answer(exact_document(self.urlconf) if shapes == "exact" else document(self.urlconf))


class ServiceOpenApiView(OpenApiView):
    authentication_classes = IGNORING_TOKENS
    urlconf = SERVICE


@extend_schema(exclude=True)
class AsyncApiView(PublicView):
    lane = lanes.SLOW

    def get(self, request: Request) -> HttpResponse:
        return answer(asyncapi.document(exact_document()["components"]["schemas"]))


class ReferencePage(SpectacularSwaggerView):
    url = "/api/v1/openapi.json"
    http_method_names = ["get", "head"]
    # A browser may bring a proxy's own Authorization header.
    authentication_classes = ()

    def http_method_not_allowed(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        raise MethodNotAllowed(allowed="GET, HEAD")

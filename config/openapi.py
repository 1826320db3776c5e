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
    APPS: """Sign in with `POST /api/v1/auth/guest`, send the token as a bearer token, and make a match.

Any call may send `X-App-Version`, such as `ios/1.1.9`. An app below its platform's minimum gets 403 `app_outdated`.""",
    SERVICE: "For a studio's own server. Make a key with `shutthebox create_key NAME`, and send it as a bearer token.",
}
_FOR_EVERY_CALL = """
Answers gain fields, values and event types over time, so ignore those that you do not know. This document leaves room \
for them. With `?shapes=exact` it has closed enums and a union of events instead, which suits TypeScript and validators.

In an optional field of a request, null means that it was not given, unless the field says otherwise."""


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

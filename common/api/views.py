"""The base of every API view."""

from typing import Any

import orjson
from django.http import HttpResponse
from rest_framework.request import Request
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from common.api.parsing import Json, parse_json, validate, validate_query
from common.errors import MethodNotAllowed, UnsupportedMediaType


def answer(body: Any = None, status: int = 200) -> HttpResponse:
    if body is None:
        response = HttpResponse(status=status)
        del response["Content-Type"]
        return response
    return HttpResponse(orjson.dumps(body), status=status, content_type="application/json")


def download(body: Any, filename: str) -> HttpResponse:
    response = answer(body)
    response["Content-Disposition"] = f'attachment; filename="{filename}"'
    return response


class JsonView(APIView):
    def read_body(self, shape: type[Serializer[Any]]) -> Json:
        request = self.request._request
        if not request.body.strip():
            return validate(shape, {})
        if request.content_type not in ("application/json", "application/merge-patch+json", ""):
            raise UnsupportedMediaType
        return validate(shape, parse_json(request.body))

    def read_query(self, shape: type[Serializer[Any]]) -> Json:
        return validate_query(shape, self.request.query_params)

    def check_permissions(self, request: Request) -> None:
        # Anyone may learn which methods a path takes.
        if request.method != "OPTIONS" and hasattr(self, str(request.method).lower()):
            super().check_permissions(request)

    def options(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        return answer(status=204)

    def http_method_not_allowed(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        raise MethodNotAllowed(allowed=", ".join(self.allowed_methods))

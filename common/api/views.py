"""The base of every API view."""

import hashlib
from collections.abc import Iterator
from typing import Any, TypeVar

import orjson
from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.http import parse_etags
from rest_framework.request import Request
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from common.api.parsing import Json, parse_json, validate, validate_query
from common.errors import MethodNotAllowed, UnsupportedMediaType
from common.runtime import lanes

R = TypeVar("R", bound=HttpResponseBase)


def answer(body: Any = None, status: int = 200) -> HttpResponse:
    if body is None:
        response = HttpResponse(status=status)
        del response["Content-Type"]
        return response
    return HttpResponse(orjson.dumps(body), status=status, content_type="application/json")


def unless_known(request: Request, response: HttpResponse, content: bytes, caching: str) -> HttpResponse:
    """Give the response an ETag made from `content`, or answer 304 if the request has that one."""
    etag = f'"{hashlib.sha256(content).hexdigest()[:32]}"'
    known = [tag.removeprefix("W/") for tag in parse_etags(request.META.get("HTTP_IF_NONE_MATCH", ""))]
    if etag in known or "*" in known:
        response = answer(status=304)
    response["ETag"] = etag
    response["Cache-Control"] = caching
    return response


def streamed(body: Json) -> StreamingHttpResponse:
    """A value that is an iterator gives a list's items, a batch at a time. They are read as the client takes them."""
    return StreamingHttpResponse(_in_parts(body), content_type="application/json")


def _in_parts(body: Json) -> Iterator[bytes]:
    lists = {name: batches for name, batches in body.items() if isinstance(batches, Iterator)}
    yield orjson.dumps({name: value for name, value in body.items() if name not in lists})[:-1]
    for number, (name, batches) in enumerate(lists.items(), len(body) - len(lists)):
        yield b"," * bool(number) + orjson.dumps(name) + b":["
        for position, batch in enumerate(filter(None, batches)):
            yield b"," * bool(position) + orjson.dumps(batch)[1:-1]
        yield b"]"
    yield b"}"


def as_file(response: R, filename: str) -> R:
    response["Content-Disposition"] = f'attachment; filename="{filename}"'
    return response


class JsonView(APIView):
    lane = lanes.QUICK

    @classmethod
    def rank(cls, **path: str) -> lanes.Rank:
        """Asked on the event loop, before the request joins a lane."""
        return lanes.Rank.OTHER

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

    def check_throttles(self, request: Request) -> None:
        if self.throttle_classes and lanes.is_first_time("throttles"):
            super().check_throttles(request)

    def options(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        return answer(status=204)

    def http_method_not_allowed(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        raise MethodNotAllowed(allowed=", ".join(self.allowed_methods))

"""Describe routes for the OpenAPI document."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from http import HTTPStatus
from typing import Any

from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema, inline_serializer
from rest_framework import serializers

from common.api.fields import Id, Shape
from common.api.problems import CONTENT_TYPE
from common.errors import Problem as Refusal

# In place of `enum`, where a later server may have more values.
KNOWN_VALUES = "x-extensible-enum"
_CONDITIONAL = [
    OpenApiParameter("If-None-Match", str, "header", description="The last answer's `ETag`."),
    OpenApiParameter("ETag", str, "header", response=[200, 304]),
]


class Problem(Shape):
    """Every error, as RFC 9457 describes. Act on `code`; `title` and `detail` are for people."""

    status = serializers.IntegerField()
    code = serializers.CharField()
    title = serializers.CharField()
    detail = serializers.CharField()
    errors = serializers.DictField(  # type: ignore[assignment]
        child=serializers.ListField(child=serializers.CharField()),
        required=False,
        help_text="With `invalid`: the messages for each field, by its dotted name.",
    )
    version = serializers.IntegerField(required=False, help_text="With a 409: the match's or the row's version now.")
    retry_after = serializers.IntegerField(required=False, help_text="With an overloaded server's 503: as the header.")
    reason = serializers.CharField(required=False, help_text="With `banned`: why.")
    until = serializers.DateTimeField(required=False, allow_null=True, help_text="With `banned`: the end, if any.")
    min_version = serializers.CharField(required=False, help_text="With `app_outdated`: the oldest that is served.")
    match = Id(
        required=False, help_text="With `already_challenged`, and an ended invite's 404: the match, if you may see it."
    )


def problem_codes() -> dict[str, Any]:
    """What the schema of a problem's `code` says of its values."""
    kinds = sorted({(kind.status, kind.code) for kind in _kinds_of(Refusal) if "code" in vars(kind)})
    listed = ", ".join(f"`{code}` ({status})" for status, code in kinds)
    return {KNOWN_VALUES: [code for _, code in kinds], "description": f"Known values, with their statuses: {listed}."}


def _kinds_of(base: type[Refusal]) -> Iterator[type[Refusal]]:
    for kind in base.__subclasses__():
        yield kind
        yield from _kinds_of(kind)


@cache
def page_of(item: type[serializers.Serializer[Any]]) -> Any:
    fields: dict[str, Any] = {"results": item(many=True), "next": serializers.URLField(allow_null=True)}
    return inline_serializer(f"{item.__name__}Page", fields)


def operation(
    name: str,
    summary: str,
    *,
    tag: str,
    body: Any = None,
    parameters: Sequence[Any] = (),
    answers: Any = None,
    status: int = 200,
    errors: Sequence[int] = (),
    conditional: bool = False,
) -> Callable[[Any], Any]:
    """Describe a view's method. `errors` are the statuses beyond any route's, and the 404 of a path with an id."""
    problems = {400, 401, 403, 413, 415, 429, 500, 503, *errors}
    responses: dict[Any, Any] = {status: OpenApiResponse(answers, HTTPStatus(status).phrase)}
    if conditional:
        responses[304] = OpenApiResponse(None, "Unchanged since the given ETag")
    responses |= {(code, CONTENT_TYPE): OpenApiResponse(Problem, HTTPStatus(code).phrase) for code in sorted(problems)}
    return extend_schema(
        operation_id=name,
        summary=summary,
        tags=[tag],
        request=body,
        parameters=[*parameters, *(_CONDITIONAL if conditional else ())],
        responses=responses,
    )

"""Describe routes for the OpenAPI document."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from http import HTTPStatus
from typing import Any

from drf_spectacular.utils import OpenApiExample, OpenApiParameter, OpenApiResponse, extend_schema, inline_serializer
from rest_framework import serializers

from common.api.fields import Id, Shape
from common.api.problems import CONTENT_TYPE
from common.errors import Problem as Refusal

# In place of `enum`, where a later server may have more values.
KNOWN_VALUES = "x-extensible-enum"
# Stands for any id in an example. A token is written in capitals instead, such as GUEST_TOKEN.
SOME_ID = "3f2b8c1e-7a4d-4e69-9b05-c81d2e6f4a70"
_CONDITIONAL = [
    OpenApiParameter(
        "If-None-Match",
        str,
        "header",
        description="The `ETag` of the last answer. If nothing has changed, the answer is 304 with no body.",
    ),
    OpenApiParameter(
        "ETag", str, "header", description="Send it as `If-None-Match` in your next call.", response=[200, 304]
    ),
]


class Problem(Shape):
    """The body of every error, in RFC 9457's "problem details" format. Act on `code`, and show `detail`."""

    status = serializers.IntegerField(help_text="The HTTP status of the answer.")
    code = serializers.CharField()
    title = serializers.CharField(help_text="A short heading, in the language of `Accept-Language`.")
    detail = serializers.CharField(
        help_text="An explanation to show to the player, in the language of `Accept-Language`."
    )
    errors = serializers.DictField(  # type: ignore[assignment]
        child=serializers.ListField(child=serializers.CharField()),
        required=False,
        help_text="With `invalid`: the messages for each field that is wrong. A nested field has a dotted name, such "
        "as `seats.1.name`.",
    )
    version = serializers.IntegerField(
        required=False,
        help_text="With a 409 about a match's state or a stored value: the current `version` of that match or value.",
    )
    retry_after = serializers.IntegerField(
        required=False,
        help_text="With a 503 from an overloaded server: the seconds to wait, as in the `Retry-After` header.",
    )
    reason = serializers.CharField(
        required=False, help_text="With `banned`: the staff's reason, to show to the player."
    )
    until = serializers.DateTimeField(
        required=False, allow_null=True, help_text="With `banned`: when the ban ends. Null if it has no end."
    )
    min_version = serializers.CharField(
        required=False, help_text="With `app_outdated`: the oldest version of the app that the server accepts."
    )
    match = Id(
        required=False,
        help_text="With `already_challenged`: the id of the challenge that is waiting. With the 404 of an invite "
        "that has ended: the id of its match, if the caller may see that match.",
    )


def problem_codes() -> dict[str, Any]:
    """What the schema of a problem's `code` says of its values."""
    kinds = sorted({(kind.status, kind.code) for kind in _kinds_of(Refusal) if "code" in vars(kind)})
    listed = ", ".join(f"`{code}` ({status})" for status, code in kinds)
    description = f"What went wrong, for your code to act on. Known values, with their statuses: {listed}."
    return {KNOWN_VALUES: [code for _, code in kinds], "description": description}


def _kinds_of(base: type[Refusal]) -> Iterator[type[Refusal]]:
    for kind in base.__subclasses__():
        yield kind
        yield from _kinds_of(kind)


def next_page() -> serializers.URLField:
    return serializers.URLField(allow_null=True, help_text="The URL of the next page. Null on the last page.")


def in_path(name: str, description: str, **options: Any) -> OpenApiParameter:
    return OpenApiParameter(name, str, OpenApiParameter.PATH, description=description, **options)


@cache
def page_of(item: type[serializers.Serializer[Any]]) -> Any:
    fields: dict[str, Any] = {"results": item(many=True), "next": next_page()}
    return inline_serializer(f"{item.__name__}Page", fields)


def operation(
    name: str,
    summary: str,
    *,
    tag: str,
    body: Any = None,
    examples: Mapping[str, Any] | None = None,
    parameters: Sequence[Any] = (),
    answers: Any = None,
    status: int = 200,
    errors: Sequence[int] = (),
    conditional: bool = False,
) -> Callable[[Any], Any]:
    """Describe a view's method, whose docstring is the call's description.

    `examples` are bodies, by their titles. `errors` are the statuses beyond any route's, and the 404 of a path with
    an id.
    """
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
        examples=[OpenApiExample(title, value, request_only=True) for title, value in (examples or {}).items()],
        parameters=[*parameters, *(_CONDITIONAL if conditional else ())],
        responses=responses,
    )

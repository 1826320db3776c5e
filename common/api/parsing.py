"""Read JSON and check it against a serializer. Bodies, frames, queries and saved records all come through here."""

import json
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from django.http import QueryDict
from django.utils.translation import get_language, gettext_noop
from rest_framework.exceptions import ValidationError
from rest_framework.serializers import Serializer
from rest_framework.settings import api_settings

from common.errors import Invalid, Malformed

MAX_BYTES = 64 * 1024
Json = dict[str, Any]
_STRICT = json.JSONEncoder(ensure_ascii=False, allow_nan=False, check_circular=False)


def parse_json(raw: bytes | str, parse_float: Callable[[str], float] = float) -> Any:
    """Read JSON in any Unicode encoding, with or without a byte-order mark. Raise Malformed for anything else."""
    source = raw.removeprefix("\ufeff") if isinstance(raw, str) else raw
    try:
        value = json.loads(source, parse_int=_integer, parse_float=parse_float)
        # json.loads lets NaN, infinity and half a surrogate pair through. None of them can be written out again.
        _STRICT.encode(value).encode()
    except json.JSONDecodeError as error:
        raise Malformed(reason=str(error)) from error
    except UnicodeDecodeError as error:
        raise Malformed(reason="it is not Unicode text, such as UTF-8") from error
    except UnicodeEncodeError as error:
        raise Malformed(reason="it has half a surrogate pair") from error
    except ValueError as error:
        raise Malformed(reason="it has NaN, or a number that is too large") from error
    except RecursionError as error:
        raise Malformed(reason="it is nested too deeply") from error
    return value


def _integer(digits: str) -> float:
    """Read a whole number. One that 64 bits cannot hold becomes a float, which no integer field takes."""
    return number if -(2**63) <= (number := int(digits)) < 2**64 else float(digits)


def validate(shape: type[Serializer[Any]], data: Any) -> Json:
    if not isinstance(data, dict):
        raise Invalid({"body": [gettext_noop("Must be a JSON object.")]})
    try:
        return _validator(shape, get_language()).run_validation(data)
    except ValidationError as error:
        raise as_invalid(error) from error
    except RecursionError as error:  # DRF calls str() on a value, from deeper in the stack than where it was parsed.
        raise Malformed(reason="it is nested too deeply") from error


def as_invalid(error: ValidationError) -> Invalid:
    errors: dict[str, list[str]] = {}
    for name, message in _flatten(error.detail, ()):
        errors.setdefault(name, []).append(message)
    return Invalid(errors or {"body": [Invalid.detail]})


def validate_query(shape: type[Serializer[Any]], query: QueryDict) -> Json:
    if repeated := [name for name, values in query.lists() if len(values) > 1]:
        raise Invalid({name: [gettext_noop("Give this parameter once.")] for name in repeated})
    return validate(shape, query.dict())


@cache
def _validator(shape: type[Serializer[Any]], language: str) -> Serializer[Any]:
    # Making a serializer copies its fields, which costs more than a move's rules. run_validation keeps no state,
    # but DRF's messages about limits stay in the language in which they were first read.
    return shape()


def _flatten(detail: Any, path: tuple[str | int, ...]) -> Iterator[tuple[str, str]]:
    """DRF's nested errors as (dotted name, message). A bad item in a list of numbers is charged to the list."""
    if isinstance(detail, str):
        while path and isinstance(path[-1], int):
            path = path[:-1]
        yield ".".join(map(str, path)) or "body", str(detail)
        return
    for key, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
        unnamed = key == api_settings.NON_FIELD_ERRORS_KEY or isinstance(inner, str)
        yield from _flatten(inner, path if unnamed else (*path, key))

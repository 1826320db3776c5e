"""Serializers and fields that refuse what DRF's own would quietly convert or ignore."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from common import ids, times
from common.text.folding import is_one_visible_line

LARGEST = 2**31 - 1
MOST_UNKNOWN_NAMED = 10
# Unicode's normal forms join at most this many characters into one.
_MOST_JOINED = 4
_DIGITS = re.compile(r"-?[0-9]{1,30}")


class Shape(serializers.Serializer[Any]):
    # A JSON object with known fields. A docstring here would end up in every schema of the API documents.

    default_error_messages = {"invalid": _("Must be a JSON object."), "unknown": _("There is no such field.")}

    def to_internal_value(self, data: Any) -> Any:
        errors: dict[str, Any] = {}
        if isinstance(data, dict):
            known = self.fields.fields
            unknown = [name for name in data if name not in known]
            errors = {name: [self.error_messages["unknown"]] for name in unknown[:MOST_UNKNOWN_NAMED]}
            data = {name: value for name, value in data.items() if name in known and not self._is_left_out(name, value)}
        try:
            value = super().to_internal_value(data)
        except serializers.ValidationError as error:
            errors |= serializers.as_serializer_error(error)
        if errors:
            raise serializers.ValidationError(errors)
        return value

    def _is_left_out(self, name: str, value: Any) -> bool:
        """Generated clients send null for an optional field that is not set."""
        return value is None and not self.fields[name].required and not self.fields[name].allow_null


class List(serializers.ListField):
    """DRF's own checks every item before it counts them, so one body could keep a thread for seconds."""

    def __init__(self, max_length: int, **kwargs: Any) -> None:
        super().__init__(max_length=max_length, **kwargs)

    def to_internal_value(self, data: Any) -> list[Any]:
        if isinstance(data, list) and self.max_length and len(data) > self.max_length:
            self.fail("max_length", max_length=self.max_length)
        return super().to_internal_value(data)


class Integer(serializers.IntegerField):
    def to_internal_value(self, data: Any) -> int:
        if type(data) is not int:
            self.fail("invalid")
        return data


class QueryInteger(serializers.IntegerField):
    def to_internal_value(self, data: Any) -> int:
        if not _DIGITS.fullmatch(data):
            self.fail("invalid")
        return int(data)


class Boolean(serializers.BooleanField):
    def to_internal_value(self, data: Any) -> bool:
        if not isinstance(data, bool):
            self.fail("invalid")
        return data


class QueryBoolean(serializers.BooleanField):
    def to_internal_value(self, data: Any) -> bool:
        if data.lower() not in ("true", "false"):
            self.fail("invalid")
        return data.lower() == "true"


class Text(serializers.CharField):
    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        text = super().to_internal_value(data)
        # The exact length is checked after normalising, whose time grows with the square of a run of accents.
        if self.max_length and len(text) > _MOST_JOINED * self.max_length:
            self.fail("max_length", max_length=self.max_length)
        return text


class Pattern(Text, serializers.RegexField):
    """Text that matches a regular expression from end to end."""

    def __init__(self, pattern: str, message: Any, **kwargs: Any) -> None:
        super().__init__(regex=rf"^{pattern}\Z", trim_whitespace=False, error_messages={"invalid": message}, **kwargs)


class Id(Pattern):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(ids.ANY_CASE, _("This is not an id."), **kwargs)

    def to_internal_value(self, data: Any) -> str:
        return super().to_internal_value(data).lower()


class Name(Text):
    """One line of any script or emoji, to be shown to other people."""

    default_error_messages = {"invisible": _("Use visible characters, on one line.")}

    def __init__(self, max_length: int = 40, **kwargs: Any) -> None:
        super().__init__(max_length=max_length, **kwargs)

    def to_internal_value(self, data: Any) -> str:
        name = unicodedata.normalize("NFC", super().to_internal_value(data))
        if not is_one_visible_line(name):
            self.fail("invisible")
        return name


class Moment(serializers.DateTimeField):
    """A time with its offset from UTC, kept to the millisecond."""

    default_error_messages = {"invalid": _("Give a time with its offset, such as 2030-01-31T12:00:00Z.")}

    def to_internal_value(self, data: Any) -> datetime:
        with suppress(TypeError, ValueError, OverflowError):
            if (moment := datetime.fromisoformat(data.upper() if isinstance(data, str) else data)).tzinfo:
                return times.to_the_millisecond(moment.astimezone(UTC))
        self.fail("invalid")


class Date(serializers.DateField):
    default_error_messages = {"invalid": _("Give a date, such as 2030-01-31.")}

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(input_formats=["%Y-%m-%d"], **kwargs)


class Choice(serializers.ChoiceField):
    default_error_messages = {"invalid_choice": _("Must be one of: {choices}.")}

    def __init__(self, choices: Iterable[Any], **kwargs: Any) -> None:
        super().__init__(list(choices), **kwargs)

    def to_internal_value(self, data: Any) -> Any:
        for choice in self.choices:
            if self.matches(choice, data):
                return choice
        self.fail("invalid_choice", choices=", ".join(map(str, self.choices)))

    def matches(self, choice: Any, data: Any) -> bool:
        return type(choice) is type(data) and choice == data


class QueryChoice(Choice):
    def matches(self, choice: Any, data: Any) -> bool:
        return str(choice) == data

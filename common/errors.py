"""Errors with stable codes. Standard library only, so that the engine can raise them."""

import random
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar


def gettext_noop(message: str) -> str:
    """Mark a message for the catalogue. It is translated when the problem is rendered."""
    return message


class Problem(Exception):
    """A refusal that a client can act on. `values` fill the detail; `extra` joins the answer."""

    status: ClassVar[int]
    code: ClassVar[str]
    title: ClassVar[str]
    detail: str
    retry_after: int | None = None

    def __init__(self, detail: str | None = None, **values: object) -> None:
        if detail is not None:
            self.detail = detail
        self.values = values
        self.extra: dict[str, Any] = {}

    def __str__(self) -> str:
        return self.detail % self.values


class Malformed(Problem):
    status, code = 400, "malformed"
    title = gettext_noop("Malformed request")
    detail = gettext_noop("This is not valid JSON: %(reason)s.")


class Invalid(Problem):
    status, code = 400, "invalid"
    title = gettext_noop("Invalid request")
    detail = gettext_noop("Some fields are not valid.")

    def __init__(self, errors: Mapping[str, Sequence[str]]) -> None:
        super().__init__()
        self.errors = errors


class Unauthenticated(Problem):
    status, code = 401, "unauthenticated"
    title = gettext_noop("Not signed in")
    detail = gettext_noop("Send a valid token as 'Authorization: Bearer TOKEN'.")


class Forbidden(Problem):
    status, code = 403, "forbidden"
    title = gettext_noop("Forbidden")
    detail = gettext_noop("This account may not do this.")


class NotFound(Problem):
    status, code = 404, "not_found"
    title = gettext_noop("Not found")
    detail = gettext_noop("There is nothing here, or you may not see it.")


class MethodNotAllowed(Problem):
    status, code = 405, "method_not_allowed"
    title = gettext_noop("Method not allowed")
    detail = gettext_noop("This path takes %(allowed)s.")


class TooSlow(Problem):
    status, code = 408, "too_slow"
    title = gettext_noop("Too slow")
    detail = gettext_noop("You fell too far behind. Connect again with 'after' to resume.")


class TooLarge(Problem):
    status, code = 413, "too_large"
    title = gettext_noop("Too large")
    detail = gettext_noop("A body or frame may hold at most 64 KiB.")


class UnsupportedMediaType(Problem):
    status, code = 415, "unsupported_media_type"
    title = gettext_noop("Unsupported media type")
    detail = gettext_noop("Send the body as UTF-8 with 'Content-Type: application/json'.")


class RateLimited(Problem):
    status, code = 429, "rate_limited"
    title = gettext_noop("Too many requests")
    detail = gettext_noop("You have done this too often. Try again in %(seconds)s s.")

    def __init__(self, seconds: int, detail: str | None = None, **values: object) -> None:
        super().__init__(detail, seconds=seconds, **values)
        self.retry_after = seconds


class ServerError(Problem):
    status, code = 500, "server_error"
    title = gettext_noop("Server error")
    detail = gettext_noop("Something went wrong on our side. Repeat a command with the same idempotency key.")


class Unavailable(Problem):
    status, code = 503, "unavailable"
    title = gettext_noop("Unavailable")
    detail = gettext_noop("The database cannot be reached, or cannot store. Try again in a moment.")
    retry_after = 1


class Overloaded(Unavailable):
    """Each client is told another time, so that they do not all come back together. A socket has no header for it."""

    detail = gettext_noop("The server has too much of this work waiting. Try again in a moment.")
    LONGEST_PAUSE = 3

    def __init__(self, seconds: int | None = None) -> None:
        super().__init__()
        self.retry_after = self.extra["retry_after"] = seconds or random.randint(1, self.LONGEST_PAUSE)

"""The log's line for a request or a socket."""

import logging
from collections.abc import Mapping
from typing import Any

from django.conf import settings

from common.limits import addresses

log = logging.getLogger("request")


def write(scope: Mapping[str, Any], message: str, fields: dict[str, Any]) -> None:
    """`fields` say the same as `message`, for the log in JSON."""
    if settings.LOG_ADDRESSES:
        source = addresses.of_scope(scope)
        message += f" from {source.address} port {source.port or '-'}"
        fields = fields | source._asdict()
    log.info("%s", message, extra={"fields": fields})

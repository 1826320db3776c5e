"""Idempotency keys. A receipt is written by the same statement as its command's events."""

import hashlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import orjson

from games import models

# Stored fingerprints hold these for fields that the client left out, so they never change, and nothing is added.
_FILLED_IN: dict[str, dict[str, Any]] = {
    "create": {"visibility": "unlisted"},
    "roll": {"dice": 2},
    "quick_match": {"players": 2},
}
_FILLED_IN_RULES = {"tiles": 9, "one_die": "high_shut", "scoring": "sum", "max_tiles": 4, "wins_needed": 1}


class Claim(NamedTuple):
    """An account's key, and the request that it came with, both hashed."""

    key: str
    fingerprint: str

    @classmethod
    def of(cls, player: str, key: str, request: bytes) -> "Claim":
        return cls(_digest(f"{player}:{key}".encode()), _digest(request))


class KeyTaken(Exception):
    """Another command has stored its events under this key."""


def request_of(command: str, path: Sequence[Any], sent: dict[str, Any]) -> bytes:
    """What a fingerprint is made from: the same in every version, so that a retry may reach any of them."""
    fields = _FILLED_IN.get(command, {}) | sent
    if command == "create" and fields.get("rules") is not None:
        fields["rules"] = _FILLED_IN_RULES | fields["rules"]
    return orjson.dumps([command, path, fields], option=orjson.OPT_SORT_KEYS)


def find(claim: Claim) -> models.Receipt | None:
    return models.Receipt.objects.filter(key=claim.key).first()


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]

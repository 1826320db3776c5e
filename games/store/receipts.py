"""Idempotency keys. A receipt is written by the same statement as its command's events."""

import hashlib
from collections.abc import Sequence
from datetime import timedelta
from typing import Any, NamedTuple
from uuid import UUID

import orjson
from django.db.models import Exists, OuterRef, Q

from common import times
from common.db.chunks import pages_of
from common.runtime.jobs.kinds import Steps, periodic
from games import models
from games.engine.events import DiceRolled, TilesShut
from games.engine.state import UNFINISHED
from games.models.derived import KEYS_MAY_EXPIRE

# After its match has ended.
MOVES_KEPT = timedelta(days=7)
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


def keep(claim: Claim, subject: UUID) -> bool:
    """For a request that stores no events, with what it is about in place of a match. False if the key is taken."""
    receipt = {"fingerprint": claim.fingerprint, "match_id": subject, "first_seq": 0, "last_seq": 0}
    return models.Receipt.objects.get_or_create(key=claim.key, defaults=receipt)[1]


@periodic("old_keys", every=timedelta(hours=1))
def forget_old_moves() -> Steps:
    """Only rolls and shuts. Their match would refuse a repeat anyway, where any other command might be done twice."""
    until = times.now() - MOVES_KEPT
    # A rematch, a merge or a void may have changed a match since its end.
    ended = Exists(models.Participant.objects.filter(match_id=OuterRef("id"), ended_at__lte=until))
    over = models.Match.objects.filter(KEYS_MAY_EXPIRE).exclude(status__in=UNFINISHED)
    over = over.filter(Q(updated_at__lte=until) | ended, created_at__lte=until)
    first = models.Event.objects.filter(match_id=OuterRef("match_id"), seq=OuterRef("first_seq"))
    moves = models.Receipt.objects.filter(Exists(first.filter(type__in=[DiceRolled.type, TilesShut.type])))
    for page in pages_of(over.only("created_at"), "created_at", "id", size=50):
        match_ids = [row.id for row in page]
        moves.filter(match_id__in=match_ids).delete()
        models.Match.objects.filter(id__in=match_ids).update(keys_expired=True)
        yield


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]

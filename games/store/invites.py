"""Invite codes: short enough to read aloud, and too many to guess."""

from uuid import UUID

from common.db import sql
from common.text import codes
from games import models

# Ten characters are 49 bits.
LENGTH = 10
_STORE = (
    "INSERT INTO games_secret (match_id, dice, invite_code) VALUES (%s, %s, %s), (%s, %s, %s) ON CONFLICT DO NOTHING"
)


def new_code() -> str:
    return codes.new_code(LENGTH)


def store_secret(match_id: str, dice: bytes) -> None:
    """With a new code. The second row is stored only if the first one's code is taken, so no look is needed first."""
    sql.execute(_STORE, [value for _ in range(2) for value in (UUID(match_id), dice, new_code())])


def code_of(match_id: str) -> str:
    return models.Secret.objects.values_list("invite_code", flat=True).get(match_id=match_id)


def find(typed: str) -> str | None:
    code = codes.plain(typed)
    if set(code) <= set(codes.ALPHABET):
        for match_id in models.Secret.objects.filter(invite_code=code).values_list("match_id", flat=True):
            return str(match_id)
    return None

"""Players as the API shows them."""

from typing import Any

from accounts import store
from accounts.models import Device, Identity, Player, Report
from accounts.store import PublicPlayer
from common.times import stamp


def public(player: Player) -> dict[str, Any]:
    return PublicPlayer.of(*(getattr(player, field) for field in PublicPlayer._fields))._asdict()


def private(player: Player) -> dict[str, Any]:
    """For the player's own eyes."""
    return public(player) | {
        "email": player.latest_email or None,
        "email_confirmed": player.email_confirmed and not player.unconfirmed_email,
        "confirmed_email": player.confirmed_email or None,
        "language": player.language,
        "code": player.code,
        "has_password": player.has_usable_password(),
        "identities": [*map(identity, store.identities_of(player.id))],
        "accepted_terms": player.accepted_terms,
        "muted": player.muted or [],
        "challenges_from": player.challenges_from,
    }


def ban(player: Player) -> dict[str, Any]:
    return {"reason": player.ban_reason, "until": player.banned_until and stamp(player.banned_until)}


def identity(row: Identity) -> dict[str, Any]:
    return {"provider": row.provider_name, "linked_at": row.linked_at and stamp(row.linked_at)}


def device(row: Device, current: str | None) -> dict[str, Any]:
    return {
        "id": str(row.id),
        "name": row.name,
        "last_seen": stamp(row.last_seen),
        "current": str(row.id) == current,
        "push_service": row.push_service,
    }


def report(row: Report) -> dict[str, Any]:
    return {
        "id": str(row.id),
        "player": str(row.player_id),
        "reason": row.reason,
        "match": row.match_id and str(row.match_id),
        "text": row.text,
        "created_at": stamp(row.created_at),
    }

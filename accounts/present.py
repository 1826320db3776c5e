"""Players as the API shows them."""

from typing import Any

from accounts import holdings
from accounts.models import Device, Player, Report
from common.times import stamp


def public(player: Player) -> dict[str, Any]:
    return {"id": str(player.id), "name": player.name, "username": player.username, "is_guest": player.is_guest}


def private(player: Player) -> dict[str, Any]:
    """For the player's own eyes."""
    details = {"email": player.email or None, "email_confirmed": player.email_confirmed, "language": player.language}
    return public(player) | details


def device(row: Device, current: str | None) -> dict[str, Any]:
    return {"id": str(row.id), "name": row.name, "last_seen": stamp(row.last_seen), "current": str(row.id) == current}


def everything(player: Player) -> dict[str, Any]:
    """This app's part of an export."""
    return holdings.export(player, "accounts")


def report(row: Report) -> dict[str, Any]:
    return {
        "id": str(row.id),
        "player": str(row.player_id),
        "reason": row.reason,
        "match": row.match_id and str(row.match_id),
        "text": row.text,
        "created_at": stamp(row.created_at),
    }

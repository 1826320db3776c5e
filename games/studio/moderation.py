"""Ban, unban and write to a player with a service key. Each goes in the staff's log."""

from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

from accounts import store
from accounts.models import Player
from accounts.notices import dispatch
from accounts.notices.notice import Notice
from accounts.services import staff
from accounts.services.social import sanctions
from common import times
from common.admin import staff_log
from common.api.parsing import Json
from common.errors import Forbidden, Invalid, NotFound
from games.admin.players import ban_changes
from games.services.commands import receipt_for
from games.store import receipts
from games.studio.models import ServiceKey


@transaction.atomic
def once(do: Callable[..., None], key: ServiceKey, idempotency_key: str | None, player_id: str, fields: Json) -> None:
    """Call `ban`, `unban` or `message`, unless this request has come before. Their names are in stored receipts."""
    if idempotency_key is not None:
        request = receipts.request_of(f"service_{do.__name__}", [player_id], fields)
        claim = receipts.Claim.of(str(key.id), idempotency_key, request)
        if not receipts.keep(claim, key.id) and receipt_for(claim):
            return
    do(key, player_id, **fields)


def ban(key: ServiceKey, player_id: str, reason: str, until: datetime | None = None) -> None:
    if until and until <= times.now():
        raise Invalid({"until": [gettext_noop("This time is in the past.")]})
    player = _unless_staff(_locked(player_id))
    sanctions.ban(player, reason, until)
    _log(key, player, _("Ban"), "", ban_changes(player))


def unban(key: ServiceKey, player_id: str, reason: str = "") -> None:
    if (player := _unless_staff(_locked(player_id))).is_banned:
        sanctions.unban(player)
        _log(key, player, _("Unban"), reason, ban_changes(player))


def message(key: ServiceKey, player_id: str, text: str) -> None:
    player = _locked(player_id)
    dispatch.post([Notice("staff_message", player_id, times.now(), detail=text)])
    _log(key, player, _("Send a message"), "", [(_("message"), text)])


def _locked(player_id: str) -> Player:
    if (player := store.player(player_id, lock=True)) is None:
        raise NotFound
    return player


def _unless_staff(player: Player) -> Player:
    if player.is_staff:
        raise Forbidden(gettext_noop("Only a superuser can do this to a staff member."))
    return player


def _log(key: ServiceKey, player: Player, action: Any, reason: str, changes: Iterable[staff_log.Change]) -> None:
    staff_log.write(staff.service_account(key.id, key.name), player, action, reason, changes)

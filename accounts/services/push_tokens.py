"""A device has one push token, for our own pushes or for the webhook. It belongs to the device that set it last."""

import re

from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.lookups import In

from accounts.models import Device
from accounts.models.access import Head
from common import limits, times
from common.db import locks
from common.errors import Unauthenticated

_REGISTRATION = ("push_service", "push_queue", "push_address", "push_keys", "push_registered_at")


@transaction.atomic
def register(player: str, device: str, service: str, queue: str, token: str, keys: dict[str, str] | None) -> None:
    registered = Device.objects.filter(player_id=player, push_service__isnull=False).exclude(id=device)
    _take(token, device, *registered.values_list("id", flat=True))
    values = dict(zip(_REGISTRATION, (service, queue, token, keys, times.now()), strict=True))
    if not Device.objects.filter(id=device).update(push_token="", **values):
        raise Unauthenticated
    oldest = registered.order_by("-push_registered_at").values_list("id", flat=True)[limits.PUSH_DEVICES - 1 :]
    unregister(Device.objects.filter(id__in=[*oldest]))


def unregister(devices: QuerySet[Device]) -> int:
    """What their services last answered is kept, since it may say why."""
    return devices.update(**dict.fromkeys(_REGISTRATION))


@transaction.atomic
def set_for_the_webhook(device: str, token: str) -> None:
    """A token that the device has registered stays registered, so an app may give it in both ways, in any order."""
    mine = Device.objects.filter(id=device)
    if token:
        _take(token, device)
        if mine.filter(_has_token("push_address", token)).exists():
            return
        unregister(mine)
    mine.update(push_token=token)


def _take(token: str, device: str, *also_locking: object) -> None:
    locks.for_transaction(f"push-token:{token.lower()}")
    relayed, registered = (
        Device.objects.filter(_has_token(column, token)) for column in ("push_token", "push_address")
    )
    owners = [*(relayed | registered).values_list("id", flat=True)]
    # In one order, since two devices may be taking each other's tokens.
    list(Device.objects.select_for_update().filter(id__in=[device, *owners, *also_locking]).order_by("id").only("id"))
    relayed.exclude(id=device).update(push_token="")
    unregister(registered.exclude(id=device))


def _has_token(column: str, token: str) -> Q:
    """Apple's tokens are hex, which apps write in either case."""
    spellings = {token, token.lower(), token.upper()} if re.fullmatch("[0-9a-fA-F]+", token) else {token}
    return Q(In(Head(column), [each[: Head.LENGTH] for each in spellings]), **{f"{column}__in": spellings})

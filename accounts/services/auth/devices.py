"""Devices and their tokens: one for each sign-in."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from accounts import signals, store
from accounts.errors import Banned
from accounts.models import Device, Identity, Player
from accounts.services import changes, push_tokens
from accounts.services.auth.tokens import hash_token, new_token
from common import times
from common.db import commits, sql
from common.db.chunks import batches
from common.db.database import OUTAGES
from common.errors import NotFound, Problem, Unauthenticated
from common.runtime import lanes
from common.runtime.bus import bus

# Carries the ids of devices whose sockets may have to close.
REVOKED_TOPIC = "revoked"
LAST_SEEN_STEP = timedelta(minutes=5)
MOST_DEVICES = 100


class Caller(NamedTuple):
    """Who sent a request."""

    player: str
    device: str


class Session(NamedTuple):
    token: str
    device: str


def open_session(player: Player, device_name: str = "", identity: Identity | None = None) -> Session:
    """Add a device to a locked player. It never fails for lack of room: the least recently seen is signed out."""
    remove(player.devices.order_by("-last_seen", "-created_at")[MOST_DEVICES - 1 :])
    with _telling_friends([str(player.id)]):
        return add(player, device_name, identity)


def add(player: Player, device_name: str, identity: Identity | None = None) -> Session:
    # The alphabet suits a WebSocket subprotocol, which is how browsers send it.
    token = "stb_" + new_token()
    signed_in_with = identity.id if identity else Device.NO_IDENTITY
    device = Device(player_id=player.id, token_hash=hash_token(token), name=device_name, signed_in_with=signed_in_with)
    sql.save_new(device)
    return Session(token, str(device.id))


def bearer_token(authorization: str) -> str:
    scheme, _, token = authorization.strip().partition(" ")
    if scheme.lower() != "bearer":
        raise Unauthenticated
    return token.strip()


def authenticate(token: str, even_if_banned: bool = False) -> Caller:
    if (owner := store.owner_of(hash_token(token))) is None:
        raise Unauthenticated
    if not even_if_banned and (banned := _banned(*owner.ban)):
        raise banned
    if times.now() - owner.last_seen > LAST_SEEN_STEP:
        lanes.step_aside()
        # A database that cannot store can still be read.
        with suppress(*OUTAGES), commits.safe_to_repeat(), _telling_friends([owner.player]):
            store.set_last_seen(owner.device, times.now())
    return Caller(owner.player, owner.device)


def require_signed_in(device: str) -> None:
    """For a change to the account, under its lock: the token may have been revoked since the request began."""
    if not Device.objects.filter(id=device).exists():
        raise Unauthenticated


def of_player(caller: Caller, device: str) -> QuerySet[Device]:
    if not (found := Device.objects.filter(player_id=caller.player, id=device)).exists():
        raise NotFound
    return found


@transaction.atomic
def update(caller: Caller, device: str, **changes: str) -> Device:
    mine = of_player(caller, device)
    if "push_token" in changes:
        push_tokens.set_for_the_webhook(device, changes.pop("push_token"))
    mine.update(**changes)
    if updated := mine.first():
        return updated
    raise NotFound


@transaction.atomic
def revoke(devices: QuerySet[Device]) -> None:
    """Sign these devices out."""
    with _telling_friends({*map(str, devices.values_list("player_id", flat=True))}):
        players = remove(devices)
    signals.signed_out.send(Device, players=players)


def remove(devices: QuerySet[Device]) -> set[str]:
    """Delete the devices and close their sockets. Return their players."""
    removed = {str(device): str(player) for device, player in devices.values_list("id", "player_id")}
    for batch in batches(removed):
        Device.objects.filter(id__in=batch).delete()
        bus.publish_on_commit(REVOKED_TOPIC, " ".join(batch))
    return set(removed.values())


def recheck(devices: QuerySet[Device]) -> None:
    """Have every process look again at whether these devices' sockets may stay open."""
    bus.publish_on_commit(REVOKED_TOPIC, " ".join(str(device) for device in devices.values_list("id", flat=True)))


def refused(devices: Collection[str]) -> dict[str, Problem]:
    """Those of the devices that may no longer be used, each with the reason."""
    bans = store.bans_of(devices)
    problems = {device: _banned(*bans[device]) if device in bans else Unauthenticated() for device in devices}
    return {device: problem for device, problem in problems.items() if problem}


def roughly(last_seen: datetime) -> datetime:
    """As friends see it."""
    return last_seen - (last_seen - last_seen.replace(minute=0, second=0, microsecond=0)) % LAST_SEEN_STEP


@contextmanager
def _telling_friends(players: Collection[str]) -> Iterator[None]:
    """Only of what they can see, or they would learn of each sign-in."""

    def shown() -> set[tuple[str, datetime]]:
        return {(player, roughly(last_seen)) for player, last_seen in store.last_seen(players)}

    before = shown()
    yield
    changes.note_activity(player for player, _ in before ^ shown())


def _banned(since: datetime | None, until: datetime | None, reason: str) -> Banned | None:
    return Banned(reason, until) if since and (until is None or until > times.now()) else None

"""Friends, and asking to be one. Each change locks both players, so requests that cross make one friendship."""

from collections.abc import Collection
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext_noop

from accounts import signals, store
from accounts.models import Block, Friendship, FriendState, Player
from accounts.services import changes
from common import limits, times
from common.db import sql
from common.errors import Invalid, NotFound, Problem, RateLimited, Unauthenticated

FRIEND, SENT, RECEIVED = FriendState.FRIEND, FriendState.SENT, FriendState.RECEIVED
NONE = "none"


class StaleState(Problem):
    status, code = 409, "stale_version"
    title = gettext_noop("Stale version")
    detail = gettext_noop("This request or friendship has changed since you last saw it, so nothing was done.")


def of(player: str, state: str | None = None) -> QuerySet[Friendship]:
    rows = Friendship.objects.filter(player_id=player)
    return rows.filter(state=state) if state else rows


def among(player: str, others: Collection[str]) -> set[str]:
    """Those of the others who are the player's friends."""
    return {*map(str, of(player, FRIEND).filter(other__id__in=others).values_list("other_id", flat=True))}


def circle(player: str) -> list[str]:
    """The player and their friends."""
    return [player, *map(str, of(player, FRIEND).values_list("other_id", flat=True))]


@transaction.atomic(savepoint=False)
def ask(player: str, other: str, state: str | None = None) -> None:
    """Or accept, if the other has asked. `state` is the one that the player last saw."""
    if player == other:
        raise Invalid({"player": [gettext_noop("This cannot be yourself.")]})
    if missing := {player, other} - store.lock([player, other]):
        raise Unauthenticated if player in missing else NotFound
    sides = {str(row.player_id): row for row in _between(player, other)}
    _check_state(state, sides.get(player))
    if player in sides and sides[player].state != RECEIVED:
        return
    blockers = store.blockers([player], [other])
    if player in blockers:
        raise Invalid({"player": [gettext_noop("You have blocked this player. Lift that first.")]})
    is_blocked = other in blockers
    if other in sides and not is_blocked:
        _accept(player, other)
    else:
        _request(player, other, arrives=not is_blocked)


@transaction.atomic
def end(player: str, other: str, state: str | None = None) -> None:
    """Withdraw, decline or unfriend. A request that never arrived cannot be declined."""
    store.lock([player, other])
    _check_state(state, own := of(player).filter(other__id=other).first())
    if own:
        remove(_between(player, other), by=player)


def remove(rows: QuerySet[Friendship], by: str | None = None) -> None:
    sides = [*rows.values_list("player_id", "other_id", "state")]
    changes.note("friends", [player for player, _, _ in sides])
    rows.delete()
    for asked, asker, state in sides:
        if state == RECEIVED:
            signals.friend_request_ended.send(Friendship, player=str(asker), other=str(asked), by=by)


def remove_all(player: Player) -> None:
    remove(Friendship.objects.filter(Q(player=player) | Q(other=player)))


def merge(guest: Player, player: Player) -> None:
    """After their blocks. A friendship outranks a request, and of two requests the account's own stays."""
    blocks = Block.objects.filter(Q(blocker=player) | Q(blocked=player)).values_list("blocker", "blocked")
    apart = {one for pair in blocks for one in pair} | {player.id}
    own = dict(of(str(player.id)).values_list("other_id", "state"))
    for row in of(str(guest.id)).exclude(other__in=apart):
        if row.other_id not in own or (row.state == FRIEND and own[row.other_id] != FRIEND):
            remove(_between(str(player.id), str(row.other_id)))
            Friendship.objects.filter(player=guest, other_id=row.other_id).update(player=player)
            moved = Friendship.objects.filter(player_id=row.other_id, other=guest).update(other=player)
            changes.note("friends", [player.id, row.other_id] if moved else [player.id])
    # The guest's blocks are now the player's.
    for other in apart & own.keys():
        if own[other] != SENT or (player.id, other) in blocks:
            remove(_between(str(player.id), str(other)))
    # Before the notices of the guest's requests become the player's.
    remove_all(guest)


def _between(player: str, other: str) -> QuerySet[Friendship]:
    return Friendship.objects.filter(Q(player_id=player, other_id=other) | Q(player_id=other, other_id=player))


def _check_state(seen: str | None, own: Friendship | None) -> None:
    if seen not in (None, own.state if own else NONE):
        raise StaleState


def _request(player: str, other: str, arrives: bool) -> None:
    _check_room(player, FRIEND, limits.FRIENDS, gettext_noop("You have %(most)s friends, which is the most."))
    waiting = gettext_noop("You have %(most)s unanswered requests. Withdraw one first.")
    _check_room(player, SENT, limits.FRIEND_REQUESTS_SENT, waiting)
    limits.FRIEND_REQUESTS.hit(player)
    _set(player, other, SENT)
    if arrives:
        _set(other, player, RECEIVED)
        signals.friend_asked.send(Friendship, player=player, other=other)
        # Refusing would let strangers keep everyone else out, so the oldest makes room.
        for oldest in of(other, RECEIVED).order_by("-since")[limits.FRIEND_REQUESTS_RECEIVED :]:
            remove(_between(other, str(oldest.other_id)))


def _accept(player: str, other: str) -> None:
    _check_room(player, FRIEND, limits.FRIENDS, gettext_noop("You have %(most)s friends, which is the most."))
    _check_room(other, FRIEND, limits.FRIENDS, gettext_noop("This player has %(most)s friends, which is the most."))
    _set(other, player, FRIEND)
    signals.friend_accepted.send(Friendship, player=player, other=other)
    _set(player, other, FRIEND)


def _set(player: str, other: str, state: str) -> None:
    sql.upsert(Friendship, [{"player_id": UUID(player), "other_id": UUID(other), "state": state, "since": times.now()}])
    changes.note("friends", [player])


def _check_room(player: str, state: str, most: int, refusal: str) -> None:
    if settings.RATE_LIMITS and store.count_friendships(player, state) >= most:
        raise RateLimited(limits.MINUTE, refusal, most=most)

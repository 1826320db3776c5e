"""Each player's totals: added to as matches finish, and counted again from their results when that is not enough.

Rows are always locked in the order of the players' ids, so that matches which finish together cannot deadlock.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.db.models import F, Q, QuerySet, Value

from accounts.models import Player
from accounts.store import PUBLIC, PublicPlayer
from common import times
from common.db import sql
from common.db.sql import Row
from common.runtime.jobs.kinds import NOTHING, Steps, job
from games import models
from games.store import ratings

PERIODS = {"week": timedelta(days=7), "month": timedelta(days=30)}
_COPIED = ("turns", "boxes_shut", "score_total", "decisions", "best_decisions")
_RECENT = tuple(f"{name}_{period}" for name in ("rated_wins", "boxes_shut") for period in PERIODS)
_SUMS = ("matches", "wins", "rated_wins", *_COPIED, *_RECENT)
_LEAST = ("best_score", "stale_at")
_ADDING = (
    {name: f"old.{name} + excluded.{name}" for name in _SUMS}
    | {n: f"CASE WHEN old.{n} IS NULL OR excluded.{n} < old.{n} THEN excluded.{n} ELSE old.{n} END" for n in _LEAST}
    | {"rating": "COALESCE(excluded.rating, old.rating)"}
)
# The database adds up what does not depend on the time, so that a long history is never fetched.
_FOR_LIFE = {
    "matches": "COUNT(*)",
    "wins": "COUNT(*) FILTER (WHERE won)",
    "rated_wins": "COUNT(*) FILTER (WHERE won AND rated)",
    "best_score": "MIN(best_score)",
} | {name: f"CAST(SUM({name}) AS bigint)" for name in _COPIED}
_COUNTING = f"""
SELECT {{id}}, COUNT(*) FILTER (WHERE rated), {", ".join(_FOR_LIFE.values())}
FROM games_result WHERE {{among}} GROUP BY player_id
"""
_REGISTERED = "SELECT {id} FROM accounts_player WHERE {among} AND NOT is_guest AND deleted_at IS NULL"
_RATED = f"""
SELECT {{id}}, {PUBLIC}, rating FROM accounts_player AS player LEFT JOIN games_standing ON player_id = id
WHERE {{among}} AND deleted_at IS NULL
"""


def with_ratings(players: Collection[str]) -> dict[str, tuple[PublicPlayer, int | None]]:
    """By id. Whoever has been erased is left out."""
    return {id: (PublicPlayer.of(*player), rating) for id, *player, rating in sql.by_ids(_RATED, "id", players)}


def totals(results: Iterable[Mapping[str, Any]], now: datetime) -> Row:
    row: Row = dict.fromkeys(_SUMS, 0)
    least: dict[str, list[Any]] = {name: [] for name in _LEAST}
    for result in results:
        for_boards = {"rated_wins": int(result["won"] and result["rated"]), "boxes_shut": result["boxes_shut"]}
        adding = {name: result[name] for name in _COPIED} | for_boards | {"matches": 1, "wins": result["won"]}
        for period, length in PERIODS.items():
            if any(for_boards.values()) and (drops_out := result["ended_at"] + length) > now:
                adding |= {f"{name}_{period}": count for name, count in for_boards.items()}
                least["stale_at"].append(drops_out)
        for name, count in adding.items():
            row[name] += count
        if result["best_score"] is not None:
            least["best_score"].append(result["best_score"])
    return row | {name: min(values, default=None) for name, values in least.items()}


def add(results: Iterable[Row], skills: Mapping[UUID, ratings.Skill]) -> None:
    """Add one match's results, and set the ratings that it changed."""
    now, by_player = times.now(), {result["player_id"]: [result] for result in results}
    rows = [
        {"player_id": player, "rating": skills[player].rating if player in skills else None}
        | totals(by_player.get(player, ()), now)
        for player in sorted(by_player.keys() | skills.keys())
    ]
    sql.upsert(models.Standing, rows, _ADDING)


def lock(players: Collection[UUID]) -> None:
    """Lock their rows, making any that are missing."""
    sql.upsert(models.Standing, [{"player_id": player} for player in sorted(players)], {"matches": "old.matches"})


def recount(players: Collection[UUID]) -> None:
    with sql.transaction():
        lock(players)
        sql.upsert(models.Standing, expected(dict.fromkeys(players, times.now())).values())


def expected(moments: Mapping[UUID, datetime]) -> dict[UUID, Row]:
    """The rows that the players should have, each at the moment given."""
    ids, recent = [*map(str, moments)], defaultdict(list)
    since = min(moments.values(), default=times.now()) - max(PERIODS.values())
    on_boards = models.Result.objects.filter(Q(boxes_shut__gt=0) | Q(rated=True, won=True), ended_at__gt=since)
    for result in on_boards.filter(player_id__in=moments).values():
        recent[result["player_id"]].append(result)
    registered = {UUID(found) for (found,) in sql.by_ids(_REGISTERED, "id", ids)}
    rows = {
        player: {"player_id": player, "registered": player in registered, "rating": None} | totals(recent[player], at)
        for player, at in moments.items()
    }
    for found, rated, *sums in sql.by_ids(_COUNTING, "player_id", ids):
        skill = ratings.latest(UUID(found)) if rated else None
        rows[UUID(found)] |= dict(zip(_FOR_LIFE, sums, strict=True), rating=skill and skill.rating)
    return rows


def _stale_by(until: datetime) -> QuerySet[Any]:
    return models.Standing.objects.filter(stale_at__lte=until).annotate(subject=Value(NOTHING), due=F("stale_at"))


@job("stale_totals", due=_stale_by)
def refresh(subject: str) -> Steps:
    """Count again the players of whom a result has dropped out of the week or the month."""
    # A few at a time, since their matches cannot finish meanwhile.
    while stale := list(_stale_by(times.now()).order_by("stale_at").values_list("pk", flat=True)[:10]):
        recount(stale)
        yield


def note_registration(instance: Player, raw: bool, update_fields: Any, **signal: Any) -> None:
    """Hears of every saved player. An erased one is saved as a guest."""
    if not raw and not update_fields and (not instance.is_guest or instance.deleted_at):
        sql.upsert(models.Standing, [{"player_id": instance.id, "registered": not instance.is_guest}])

"""Players' statistics and ratings, as the API shows them."""

from collections import Counter
from collections.abc import Sequence

from django.db.models import Exists, OuterRef, QuerySet

from accounts import present as accounts
from accounts.models import Player
from common.errors import Invalid, NotFound, gettext_noop
from games import models
from games.engine.events import Json
from games.engine.state import Match
from games.store.ratings import Skill


def profile(player_id: str) -> Json:
    if (player := Player.objects.filter(id=player_id).select_related("standing").first()) is None:
        raise NotFound
    return accounts.public(player) | statistics(player)


def statistics(player: Player) -> Json:
    counts = {"matches": 0, "wins": 0, "turns": 0, "boxes_shut": 0, "decisions": 0}
    row = getattr(player, "standing", None) or models.Standing(**counts)
    stats = {
        "matches": row.matches,
        "wins": row.wins,
        "turns": row.turns,
        "boxes_shut": row.boxes_shut,
        "best_score": row.best_score,
        "average_score": row.score_total / row.turns if row.turns else None,
        "accuracy": row.best_decisions / row.decisions if row.decisions else None,
    }
    return {"rating": row.rating, "stats": stats}


def rating_history(player: str) -> QuerySet[models.Rating]:
    return models.Rating.objects.filter(player_id=player)


def rating_changes(rows: Sequence[models.Rating]) -> list[Json]:
    return [{"match": str(row.match_id)} | _change(row) for row in rows]


def ratings_in(match: Match) -> list[Json]:
    """In seat order."""
    rows = {str(row.player_id): row for row in models.Rating.objects.filter(match_id=match.id)}
    return [{"player": player} | _change(rows[player]) for player in match.players if player in rows]


def _change(row: models.Rating) -> Json:
    return {"before": Skill(row.mu_before, row.sigma_before).rating, "after": Skill(row.mu, row.sigma).rating}


def head_to_head(player: str, other: str) -> Json:
    if other == player:
        raise Invalid({"id": [gettext_noop("Name another player than yourself.")]})
    if not Player.objects.filter(id=other).exists():
        raise NotFound
    theirs = models.Result.objects.filter(match_id=OuterRef("match_id"), player_id=other)
    shared = models.Result.objects.filter(Exists(theirs), player_id=player)
    who_won = Counter(shared.values_list("won", Exists(theirs.filter(won=True))))
    wins, losses = who_won[True, False], who_won[False, True]
    return {"matches": who_won.total(), "wins": wins, "losses": losses, "draws": who_won.total() - wins - losses}

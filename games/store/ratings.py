"""Ratings, from openskill. Matches count in one order, and each row follows from its player's row before it."""

from collections.abc import Sequence
from datetime import datetime
from itertools import groupby
from typing import Any, NamedTuple
from uuid import UUID

from openskill.models import PlackettLuce

from common.db import locks, sql
from common.db.sql import Row
from games import models

_model = PlackettLuce()
# Another processor may round differently.
ROUNDING = 1e-9
_SKILLS = ("mu_before", "sigma_before", "mu", "sigma")
_STORED = ("match_id", "player_id", "ended_at", "place", *_SKILLS)
_THEIRS = "FROM games_rating WHERE player_id = own.player_id AND (ended_at, match_id) {} (own.ended_at, own.match_id)"
_EARLIER = f"{_THEIRS.format('<')} ORDER BY ended_at DESC, match_id DESC LIMIT 1"
_STRETCH = f"""
SELECT {", ".join(_STORED)}, (SELECT mu {_EARLIER}), (SELECT sigma {_EARLIER}), EXISTS (SELECT 1 {_THEIRS.format(">")})
FROM games_rating AS own WHERE (ended_at, match_id) >= (%s, %s) ORDER BY ended_at, match_id, player_id LIMIT %s
"""


class Skill(NamedTuple):
    mu: float = _model.mu
    sigma: float = _model.sigma

    @property
    def rating(self) -> int:
        """openskill's cautious estimate, on a scale where a newcomer has 1000."""
        return round(1000 + 40 * (self.mu - 3 * self.sigma))


class Position(NamedTuple):
    """Where a match comes in the order."""

    ended_at: datetime
    match_id: UUID


class Stretch(NamedTuple):
    """What some matches in a row come to, if all before them are right."""

    wrong: list[Row]  # as they should be
    current: dict[UUID, Skill]  # of the players whose last row of all is among those
    followed: set[UUID]  # the players of the others
    next: Position | None


class _Found(NamedTuple):
    """A row, with what its player's other rows say."""

    match_id: Any
    player_id: Any
    ended_at: datetime
    place: int
    mu_before: float
    sigma_before: float
    mu: float
    sigma: float
    earlier_mu: float | None
    earlier_sigma: float
    has_later: bool

    @property
    def stored(self) -> Row:
        ids = {name: UUID(sql.as_id(getattr(self, name))) for name in ("match_id", "player_id")}
        return dict(zip(_STORED, self, strict=False)) | ids

    @property
    def earlier(self) -> Skill:
        return Skill() if self.earlier_mu is None else Skill(self.earlier_mu, self.earlier_sigma)

    @property
    def position(self) -> Position:
        return Position(self.ended_at, self.stored["match_id"])


def lock(shared: bool = False) -> None:
    """Matches that finish share this, and each locks its own players. Whoever rates matches again has it alone."""
    locks.for_transaction("ratings", shared)


def work_out(start: Position, rows: int, tolerance: float = 0) -> Stretch:
    """Rate the matches in so many rows from `start` on. That must be enough for the first, whole."""
    found = [_Found(*row) for row in sql.run(_STRETCH, [*start, rows + 1])]
    tables = [[*table] for _, table in groupby(found, lambda row: row.match_id)]
    stretch = Stretch([], {}, set(), tables.pop()[0].position if len(found) > rows else None)
    skills: dict[UUID, Skill] = {}
    for table in tables:
        stored = [row.stored for row in table]
        for row, own in zip(table, stored, strict=True):
            skills.setdefault(own["player_id"], row.earlier)
        for row, own, right in zip(table, stored, _rate(stored, skills), strict=True):
            if any(abs(own[name] - right[name]) > tolerance for name in _SKILLS):
                stretch.wrong.append(right)
                if row.has_later:
                    stretch.followed.add(own["player_id"])
                else:
                    stretch.current[own["player_id"]] = skills[own["player_id"]]
    return stretch


def latest(player: UUID) -> Skill | None:
    rows = models.Rating.objects.filter(player_id=player).order_by("-ended_at", "-match_id")
    return next((Skill(*row) for row in rows.values_list("mu", "sigma")[:1]), None)


def _rate(table: Sequence[Row], skills: dict[UUID, Skill]) -> list[Row]:
    """Move `skills` on by one match, and return its rows as they should be."""
    before = [skills[row["player_id"]] for row in table]
    teams = _model.rate([[_model.rating(*skill)] for skill in before], ranks=[row["place"] for row in table])
    rated = []
    for row, old, (new,) in zip(table, before, teams, strict=True):
        skills[row["player_id"]] = Skill(new.mu, new.sigma)
        rated.append(row | {"mu_before": old.mu, "sigma_before": old.sigma, "mu": new.mu, "sigma": new.sigma})
    return rated

"""The queries and answers of the solver's routes."""

import re
from typing import Any

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from common.api.fields import Boolean, Choice, Id, Integer, QueryChoice, QueryInteger, Shape, Text
from common.api.paging import PageQuery
from common.api.parsing import Json
from games.api import event_shapes
from games.api.event_shapes import numbers
from games.engine.rules import BOX_RULES, DEFAULTS, VARIANTS, Rules, Tiles
from games.engine.state import MAX_SEATS
from games.solver.advice import GOALS, Aim


class SolveQuery(Shape):
    open = Text(required=False, allow_blank=True, help_text="The open tiles, such as `1,2,4`. The default is all.")
    total = QueryInteger(
        min_value=1,
        max_value=12,
        required=False,
        help_text="The roll. Without it, the question is how many dice to roll.",
    )
    goal = Choice(GOALS, default="score")
    later = QueryInteger(min_value=0, max_value=MAX_SEATS - 1, default=0, help_text="For `win`: seats still to play.")
    best = QueryInteger(min_value=1, max_value=2**53, required=False, help_text="For `win`: the lowest score so far.")
    tied = QueryInteger(min_value=1, max_value=MAX_SEATS - 1, default=1, help_text="For `win`: how many hold `best`.")

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {name: QueryChoice(VARIANTS[name], default=DEFAULTS[name]) for name in BOX_RULES}

    def validate_open(self, text: str) -> Tiles:
        words = [word.strip() for word in text.split(",")] if text else []
        if not all(re.fullmatch("[0-9]{1,2}", word) for word in words):
            raise serializers.ValidationError(_("List the tiles with commas, such as 1,2,4."))
        tiles = tuple(sorted(map(int, words)))
        if len(set(tiles)) < len(tiles):
            raise serializers.ValidationError(_("A tile is named more than once."))
        return tiles

    def validate(self, query: Json) -> Json:
        rules = Rules(**{name: query[name] for name in BOX_RULES})
        open_tiles = query.get("open", rules.full_box)
        if not set(open_tiles) <= set(rules.full_box):
            raise serializers.ValidationError({"open": _("The box has no such tile.")})
        if query.get("total") == 1 and 1 not in rules.dice_allowed(open_tiles):
            raise serializers.ValidationError({"total": _("A total of 1 needs one die, which is not allowed here.")})
        aim = Aim(rules, query["goal"], query["later"], query.get("best"), query["tied"])
        return {"aim": aim, "open_tiles": open_tiles, "total": query.get("total")}


class GoalQuery(Shape):
    goal = Choice(
        GOALS, required=False, help_text="The default is `win`, or `score` when solo, where `win` means `shut`."
    )


class Move(Shape):
    """One of: a number of dice, tiles to shut, a timeout, or resigning a contest's board."""

    dice = Integer(required=False)
    tiles = numbers(required=False)
    timeout = Boolean(required=False)
    resign = Boolean(required=False)


class ValuedMove(Shape):
    dice = Integer(required=False)
    tiles = numbers(required=False)
    value = serializers.FloatField()


class Advice(Shape):
    goal = Choice(GOALS, help_text="`win` is answered as `score` when digits are scored on more than nine tiles.")
    exact = Boolean(help_text="False if more than three later seats were counted as three.")
    value = serializers.FloatField()
    choices = ValuedMove(many=True, help_text="Best first. Empty if the roll is stuck.")


class Decision(Shape):
    seq = Integer()
    chosen = Move()
    best = Move()
    change = serializers.FloatField(help_text="The chosen value less the best.")


class TurnAnalysis(Shape):
    """start + luck + mistakes = end."""

    seat = Integer()
    round = Integer()
    start = serializers.FloatField()
    luck = serializers.FloatField()
    mistakes = serializers.FloatField()
    end = serializers.FloatField()
    decisions = Decision(many=True)


class Analysis(Shape):
    goal = Choice(GOALS)
    turns = TurnAnalysis(many=True)


class MistakesQuery(PageQuery):
    goal = Choice(["score", "win"], default="score", help_text="`win` lists those against bots, and not the solo ones.")


class TurnAim(Shape):
    """What the turn was played for, as `GET /solve` takes it."""

    goal = Choice(GOALS)
    later = Integer()
    best = Integer(allow_null=True)
    tied = Integer()


class Mistake(Decision):
    match = Id()
    aim = TurnAim(required=False, help_text="With the goal `win`.")
    rules = event_shapes.Rules()
    open = numbers()
    total = Integer(allow_null=True, help_text="The roll, or null where the question was how many dice to roll.")

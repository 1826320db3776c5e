"""The queries and answers of the solver's routes."""

import re
from typing import Any

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from common.api.fields import Boolean, Choice, Id, Integer, QueryChoice, QueryInteger, Shape, Text
from common.api.paging import PageQuery
from common.api.parsing import Json
from games.api import event_shapes
from games.api.event_shapes import RULE_HELP, numbers
from games.engine.rules import BOX_RULES, DEFAULTS, VARIANTS, Rules, Tiles
from games.engine.state import MAX_SEATS
from games.solver.advice import GOALS, Aim


class SolveQuery(Shape):
    open = Text(
        required=False,
        allow_blank=True,
        help_text="The open tiles, separated by commas, such as `1,2,4`. By default, all tiles are open.",
    )
    total = QueryInteger(
        min_value=1,
        max_value=12,
        required=False,
        help_text="The total of the dice, to ask which tiles to shut. Leave it out to ask how many dice to roll.",
    )
    goal = Choice(
        GOALS,
        default="score",
        help_text="What to play for. `shut`: the best chance of shutting every tile. `score`: the lowest expected "
        "score. `win`: the best chance of winning the round against the seats that `later`, `best` and `tied` "
        "describe.",
    )
    later = QueryInteger(
        min_value=0,
        max_value=MAX_SEATS - 1,
        default=0,
        help_text="For the goal `win`: how many seats play after this one in the round.",
    )
    best = QueryInteger(
        min_value=1,
        max_value=2**53,
        required=False,
        help_text="For the goal `win`: the lowest score so far in the round. Leave it out if no seat has played yet.",
    )
    tied = QueryInteger(
        min_value=1,
        max_value=MAX_SEATS - 1,
        default=1,
        help_text="For the goal `win`: how many seats have the score `best`.",
    )

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {
            name: QueryChoice(VARIANTS[name], default=DEFAULTS[name], help_text=RULE_HELP.get(name))
            for name in BOX_RULES
        }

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
        GOALS,
        required=False,
        help_text="What to play for. `shut`: the best chance of shutting every tile. `score`: the lowest expected "
        "score. `win`: the best chance of winning the round. The default is `win`, or `score` in a solo match. In a "
        "solo match, `win` is treated as `shut`.",
    )


class Move(Shape):
    """One move. Exactly one of its fields is present."""

    dice = Integer(required=False, help_text="The move is to roll this many dice.")
    tiles = numbers(required=False, help_text="The move is to shut these tiles.")
    timeout = Boolean(required=False, help_text="True if the player let the clock run out.")
    resign = Boolean(required=False, help_text="True if the player resigned a contest board.")


class ValuedMove(Shape):
    dice = Integer(required=False, help_text="The move is to roll this many dice. Absent if the move is a shut.")
    tiles = numbers(required=False, help_text="The move is to shut these tiles. Absent if the move is a roll.")
    value = serializers.FloatField(
        help_text="What the position is worth after this move, in the same units as the advice's `value`."
    )


class Advice(Shape):
    goal = Choice(
        GOALS,
        help_text="The goal that the values are for. It is `score` if you asked for `win` with `digits` scoring on "
        "more than nine tiles, which the solver cannot answer.",
    )
    exact = Boolean(
        help_text="False if the values are approximate. That happens for `win` when more than three seats are still "
        "to play, which the solver counts as three."
    )
    value = serializers.FloatField(
        help_text="What the position is worth with best play. For `score`, it is the expected score, and lower is "
        "better. For `shut` and `win`, it is a chance from 0 to 1. A win shared by two seats counts as half a win, "
        "and so on."
    )
    choices = ValuedMove(
        many=True, help_text="Every legal move, best first. Empty if there is none, so the turn is over."
    )


class Decision(Shape):
    """A choice that a player faced. `chosen` is the move that they made, and `best` is the solver's move."""

    seq = Integer(help_text="The `seq` of the event that the player's move caused.")
    chosen = Move()
    best = Move()
    change = serializers.FloatField(
        help_text="The value of `chosen` minus the value of `best`. It is 0 if the player lost nothing. A mistake is "
        "positive for the goal `score`, and negative for `shut` and `win`."
    )


class TurnAnalysis(Shape):
    """One turn, in which `start` + `luck` + `mistakes` = `end`."""

    seat = Integer(help_text="The number of the seat that played the turn.")
    round = Integer(help_text="The round's number, from 1.")
    start = serializers.FloatField(help_text="The value that best play could expect before the first roll.")
    luck = serializers.FloatField(
        help_text="How much the dice changed the value. Good luck is negative for the goal `score`, and positive for "
        "`shut` and `win`."
    )
    mistakes = serializers.FloatField(help_text="The sum of each decision's `change`. It is 0 for perfect play.")
    end = serializers.FloatField(help_text="The value of the tiles that were left open.")
    decisions = Decision(
        many=True, help_text="The moves at which the player had a choice, in order. A timeout counts as a decision."
    )


class Analysis(Shape):
    goal = Choice(
        GOALS,
        help_text="The goal that the values are for. For `score` they are expected scores. For `shut` and `win` they "
        "are chances from 0 to 1.",
    )
    turns = TurnAnalysis(
        many=True,
        help_text="Each turn, in the order of play. A turn that was cut short by resigning is left out, except on a "
        "contest board.",
    )


class MistakesQuery(PageQuery):
    goal = Choice(
        ["score", "win"],
        default="score",
        help_text="`score` looks at the caller's last 50 finished solo matches and contest boards, and measures "
        "expected points. `win` looks at their last 20 finished matches against bots, and measures the chance of "
        "winning.",
    )


class TurnAim(Shape):
    """What a turn was played for. Each field is the `GET /solve` parameter of the same name."""

    goal = Choice(GOALS, help_text="The goal that the mistake is measured by.")
    later = Integer(help_text="How many seats were still to play in the round.")
    best = Integer(allow_null=True, help_text="The lowest score so far in the round. Null if no seat had played yet.")
    tied = Integer(help_text="How many seats had the score `best`.")


class Mistake(Decision):
    """A decision that cost the player something, with the position in which they made it. `chosen` is the move that
    they made, and `best` is the solver's move.
    """

    match = Id(help_text="The id of the match.")
    aim = TurnAim(
        required=False,
        help_text="Present only for the goal `win`. Pass its fields to `GET /solve` to ask about the same position.",
    )
    rules = event_shapes.Rules()
    open = numbers(help_text="The tiles that were open before the move.")
    total = Integer(allow_null=True, help_text="The total of the dice. Null if the decision was how many dice to roll.")

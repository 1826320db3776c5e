"""The bodies and answers of the contest routes."""

from typing import Any

from rest_framework import serializers

from accounts.api.shapes import Player
from common.api.fields import Choice, Date, Id, Integer, Moment, Name, Shape, Text
from common.api.paging import PageQuery
from common.api.schema import next_page
from games.api import bodies, event_shapes
from games.contests import hosting, models
from games.engine.rules import BOX_RULES, DEFAULTS


class ContestRules(Shape):
    """The variant of the game for every board. Leave a rule out to get its default."""

    def get_fields(self) -> dict[str, Any]:
        return {name: event_shapes.rule_field(name, default=DEFAULTS[name]) for name in BOX_RULES}


class NewContest(bodies.Body):
    name = Name(max_length=models.NAME_LENGTH, help_text="The tournament's name, which its players see.")
    boards = Integer(
        min_value=1,
        max_value=models.MOST_BOARDS,
        default=hosting.BOARDS,
        help_text="How many boards (solo matches) each player plays.",
    )
    rules = ContestRules(required=False)
    starts_at = Moment(
        required=False,
        help_text="When play opens, up to a year from now. Include the offset from UTC, such as `Z`. The default is "
        "now.",
    )
    ends_at = Moment(
        required=False,
        help_text="When play closes: from 10 seconds to 28 days after the start. The default is a week after the "
        "start.",
    )


class DailyQuery(Shape):
    date = Date(
        required=False, help_text="The day, such as `2030-01-31`, in the server's time zone. The default is today."
    )


class StandingsQuery(PageQuery):
    among = Choice(
        ["friends"], required=False, help_text="`friends` ranks only the caller and their friends. It needs a token."
    )


class BoardResult(Shape):
    board = Integer(help_text="The board's number, from 1.")
    match = Id(help_text="The id of the match in which the caller plays this board.")
    status = Choice(
        ["playing", "finished", "cancelled", "voided"],
        help_text="The `status` of that match. Only a `finished` board counts. A board that is still being played "
        "when the contest ends is `cancelled`.",
    )
    score = Integer(
        allow_null=True,
        help_text="The score of the tiles left open. Lower is better. Null unless the board is finished.",
    )
    par = Integer(
        allow_null=True,
        help_text="The score that the solver gets with the same dice. A lucky player can beat it. Null unless the "
        "board is finished.",
    )
    lost = serializers.FloatField(
        allow_null=True,
        help_text="The expected points that the caller's mistakes cost. It is 0 for perfect play. Null unless the "
        "board is finished.",
    )


class MyContest(Shape):
    rank = Integer(
        allow_null=True, help_text="The caller's place in the standings, from 1. Null until they have finished a board."
    )
    total = Integer(help_text="The sum of the scores of the caller's finished boards.")
    lost = serializers.FloatField(help_text="The sum of `lost` over the caller's finished boards.")
    share = Text(help_text="A few lines of plain text with a link, for a Share button. They do not reveal the dice.")
    results = BoardResult(many=True, help_text="One for each board that the caller has begun, in order.")


class Contest(Shape):
    """A competition in which everyone plays the same boards. A contest board is one solo match, and its dice are the
    same for every player.
    """

    id = Id()
    kind = Choice(
        models.ContestKind.values,
        help_text="`daily`: the server makes one each day. `public`: made by the staff, and listed in `GET "
        "/contests`. `unlisted`: a player's tournament, open to anyone who has its id.",
    )
    name = Text(help_text="The name to show. The server names a daily contest by its date.")
    date = serializers.DateField(
        allow_null=True, help_text="The day of a daily contest, such as `2030-01-31`. Null for the other kinds."
    )
    host = Id(
        allow_null=True, help_text="The id of the player who made the tournament. Null if the contest has no host."
    )
    status = Choice(
        models.STATUSES,
        help_text="`upcoming`: before `starts_at`. `open`: boards can be played. `ended`: after `ends_at`. "
        "`cancelled`: stopped by the staff.",
    )
    starts_at = serializers.DateTimeField(help_text="When play opens.")
    ends_at = serializers.DateTimeField(help_text="When play closes. Boards that are unfinished by then do not count.")
    rules = event_shapes.Rules()
    boards = Integer(help_text="How many boards each player plays.")
    players = Integer(help_text="How many players have begun a board.")
    commitments = serializers.ListField(
        child=event_shapes.hex_256(),
        help_text="For each board in order, the SHA-256 of the secret that its dice are made from, in hex.",
    )
    secrets = serializers.ListField(
        child=event_shapes.hex_256(),
        allow_null=True,
        help_text="For each board in order, the secret that its dice are made from, in hex. Null until the contest "
        "has ended or been cancelled.",
    )
    winners = Player(
        many=True,
        allow_null=True,
        help_text="Up to ten of the players who share first place. Null unless `status` is `ended`.",
    )
    me = MyContest(
        allow_null=True,
        help_text="The caller's own progress. Null without a token, or until the caller has begun a board.",
    )


class Streak(Shape):
    """A player's run of days on which they finished every board of the daily contest."""

    days = Integer(
        help_text="The length of the current run, in days. Not having played today does not end it until the day is "
        "over."
    )
    best = Integer(help_text="The length of the longest run, in days.")


class Daily(Contest):
    """A daily contest. Everyone plays the same three boards, which are solo matches with the same dice."""

    streak = Streak(required=False, help_text="The caller's run of daily contests. Absent without a token.")


class Standing(Shape):
    rank = Integer(help_text="The player's place, from 1. Players who are level share a rank.")
    player = Player()
    boards = Integer(help_text="How many boards the player has finished.")
    total = Integer(help_text="The sum of the scores of those boards. Lower is better.")
    lost = serializers.FloatField(
        help_text="The expected points that the player's mistakes cost on those boards. Lower is better."
    )
    matches = serializers.ListField(
        child=Id(),
        allow_null=True,
        help_text="The match ids of the player's boards, in order, for replays. Null before the contest's `ends_at`.",
    )


class Standings(Shape):
    results = Standing(many=True)
    next = next_page()
    me = Standing(
        allow_null=True,
        help_text="The caller's own row, even if it is on another page. Null without a token, or until the caller "
        "has finished a board.",
    )

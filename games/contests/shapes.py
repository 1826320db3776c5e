"""The bodies and answers of the contest routes."""

from typing import Any

from rest_framework import serializers

from accounts.api.shapes import Player
from common.api.fields import Choice, Date, Id, Integer, Moment, Name, Shape, Text
from common.api.paging import PageQuery
from games.api import bodies, event_shapes
from games.contests import hosting, models
from games.engine.rules import BOX_RULES, DEFAULTS


class ContestRules(Shape):
    def get_fields(self) -> dict[str, Any]:
        return {name: event_shapes.rule_field(name, default=DEFAULTS[name]) for name in BOX_RULES}


class NewContest(bodies.Body):
    name = Name(max_length=models.NAME_LENGTH)
    boards = Integer(min_value=1, max_value=models.MOST_BOARDS, default=hosting.BOARDS)
    rules = ContestRules(required=False)
    starts_at = Moment(required=False, help_text="Within a year. The default is now.")
    ends_at = Moment(required=False, help_text="From 10 s to 28 days after the start. The default is a week.")


class DailyQuery(Shape):
    date = Date(required=False, help_text="Such as 2030-01-31. The default is today.")


class StandingsQuery(PageQuery):
    among = Choice(["friends"], required=False, help_text="Only me and my friends. It needs a token.")


class BoardResult(Shape):
    board = Integer()
    match = Id()
    status = Choice(["playing", "finished", "cancelled", "voided"])
    score = Integer(allow_null=True, help_text="This and the next two are null unless the board is finished.")
    par = Integer(allow_null=True, help_text="What the solver's first choices make of the same dice.")
    lost = serializers.FloatField(allow_null=True, help_text="The expected points that my choices cost.")


class MyContest(Shape):
    rank = Integer(allow_null=True, help_text="Null until I have finished a board.")
    total = Integer()
    lost = serializers.FloatField()
    share = Text(help_text="A few lines of plain text, with a link. They give away no die.")
    results = BoardResult(many=True)


class Contest(Shape):
    id = Id()
    kind = Choice(models.ContestKind.values)
    name = Text()
    date = serializers.DateField(allow_null=True, help_text="A daily one's, such as 2030-01-31.")
    host = Id(allow_null=True)
    status = Choice(models.STATUSES)
    starts_at = serializers.DateTimeField()
    ends_at = serializers.DateTimeField()
    rules = event_shapes.Rules()
    boards = Integer()
    players = Integer(help_text="How many have begun.")
    commitments = serializers.ListField(child=event_shapes.hex_256(), help_text="One for each board.")
    secrets = serializers.ListField(child=event_shapes.hex_256(), allow_null=True, help_text="Null until it is over.")
    winners = Player(many=True, allow_null=True, help_text="Up to ten who share first place. Null unless it has ended.")
    me = MyContest(allow_null=True, help_text="Null until I have begun.")


class Streak(Shape):
    days = Integer(help_text="Days in a row with every board finished. Today's being unplayed does not end it.")
    best = Integer()


class Daily(Contest):
    streak = Streak(required=False, help_text="With a token.")


class Standing(Shape):
    rank = Integer(help_text="Equals share a rank.")
    player = Player()
    boards = Integer(help_text="Finished ones.")
    total = Integer()
    lost = serializers.FloatField()
    matches = serializers.ListField(
        child=Id(), allow_null=True, help_text="Their boards, in order. Null before `ends_at`."
    )


class Standings(Shape):
    results = Standing(many=True)
    next = serializers.URLField(allow_null=True)
    me = Standing(allow_null=True)

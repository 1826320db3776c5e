"""What the match routes answer, for the API documents. `services.present` builds the answers themselves."""

from rest_framework import serializers

from common.api.fields import Boolean, Choice, Id, Integer, Shape, Text
from games.api.event_shapes import RESULT_REASONS, ContestBoard, Place, Rules, events, hex_256, numbers
from games.engine.events import VISIBILITIES
from games.engine.state import STATUSES

ACTIONS = ("roll", "shut")


class AwaitedPlayer(Shape):
    id = Id()
    name = Text()


class Seat(Place):
    name = Text(allow_null=True)
    username = Text(allow_null=True, help_text="Null unless the seat's player has one.")
    avatar = Text(allow_null=True, help_text="Null unless the seat's player has chosen one.")
    open = numbers(help_text="The tiles still open in this round, or in the last one.")
    score = Integer(allow_null=True, help_text="Null until the seat's turn has ended. 0 is the best.")
    wins = Integer()
    resigned = Boolean()
    held_for = AwaitedPlayer(allow_null=True, help_text="The only player who may take this open seat.")
    deleted = Boolean(help_text="The seat's person has been erased, and their name is a placeholder in English.")


class Turn(Shape):
    seat = Integer()
    action = Choice(ACTIONS)
    dice = numbers(help_text="Empty when the action is `roll`.")
    options = serializers.ListField(child=numbers(), help_text="The legal shuts: fewest tiles, then highest tiles.")
    dice_allowed = numbers(help_text="Empty when the action is `shut`.")
    deadline = serializers.DateTimeField(allow_null=True)


class Result(Shape):
    winners = numbers()
    reason = Choice(RESULT_REASONS)


class Fairness(Shape):
    commitment = hex_256(help_text="The SHA-256 of the secret. A `dice_reseeded` replaces it.")
    secret = hex_256(allow_null=True, help_text="Null until the match has ended.")


class Match(Shape):
    id = Id()
    version = Integer(help_text="The last event's seq.")
    status = Choice(STATUSES)
    visibility = Choice(VISIBILITIES)
    quick = Boolean()
    rated = Boolean()
    clock_seconds = Integer(allow_null=True)
    rules = Rules()
    host = Id(allow_null=True)
    created_at = serializers.DateTimeField()
    updated_at = serializers.DateTimeField(help_text="The time of the last event.")
    started_at = serializers.DateTimeField(allow_null=True)
    ended_at = serializers.DateTimeField(allow_null=True, help_text="When it finished, or was cancelled.")
    round = Integer()
    seats = Seat(many=True)
    turn = Turn(allow_null=True)
    result = Result(allow_null=True)
    rematch = Id(allow_null=True)
    rematch_of = Id(allow_null=True, help_text="The match that this one is a rematch of.")
    contest = ContestBoard(allow_null=True, help_text="Null unless the match is a board of a contest.")
    fairness = Fairness()


class Outcome(Shape):
    """The match after a command, and the events that the command caused."""

    match = Match()
    events = events()
    now = serializers.DateTimeField(help_text="The server's time. Count a deadline from this, not the phone's clock.")


class EventPage(Shape):
    results = events()
    next = serializers.URLField(allow_null=True)


class MatchRecord(Shape):
    format = Integer(
        help_text="3 if it holds a `dice_reseeded`. Otherwise 2 if it is a contest's board, or holds a `seat_declined` "
        "or a `player_merged`. Otherwise 1."
    )
    match = Match()
    events = events()


class Invite(Shape):
    code = Text()
    url = serializers.URLField()

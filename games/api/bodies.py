"""What clients send. The sockets check their commands with the same shapes."""

from typing import Any

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from accounts.services import app_settings
from common.api.fields import LARGEST, Choice, Id, Integer, List, Name, Pattern, QueryBoolean, QueryInteger, Shape, Text
from common.api.paging import PageQuery
from common.api.parsing import Json
from games.api.event_shapes import rule_field
from games.engine.events import LEVELS, VISIBILITIES
from games.engine.rules import DEFAULTS
from games.engine.state import MAX_SEATS, STATUSES

WEEK = 7 * 24 * 3600
MAX_EVENTS = 1000
MAX_TILES_NAMED = 100


class IdempotencyKey(Text):
    def __init__(self) -> None:
        super().__init__(max_length=255, required=False)


class Body(Shape):
    # A command's fields, without the defaults of those that the client left out: the service has its own. So a new
    # field changes no stored fingerprint. A docstring here would end up in the API documents.

    def to_internal_value(self, data: Any) -> Any:
        return _as_sent(super().to_internal_value(data), data)


def _as_sent(value: Any, sent: Any) -> Any:
    if isinstance(value, dict):
        # A null that was read as "not given" has been replaced by the field's default.
        given = [name for name in value if name in sent and (sent[name] is not None or value[name] is None)]
        return {name: _as_sent(value[name], sent[name]) for name in given}
    return [*map(_as_sent, value, sent)] if isinstance(value, list) else value


class RuleChoices(Shape):
    def get_fields(self) -> dict[str, Any]:
        return {name: rule_field(name, default=default) for name, default in DEFAULTS.items()}


class NewSeat(Shape):
    kind = Choice(["me", "local", "bot", "open"])
    name = Name(required=False, help_text="For a `local` seat.")
    level = Choice(LEVELS, required=False, help_text="For a `bot` seat. The default is `normal`.")

    def get_fields(self) -> dict[str, Any]:
        held = Id(required=False, help_text="For an `open` seat: challenge this player. Nobody else can take it.")
        return super().get_fields() | {"for": held}

    def validate(self, seat: Json) -> Json:
        if "for" in seat and seat["kind"] != "open":
            raise serializers.ValidationError({"for": _("Only an open seat can be held for a player.")})
        if "level" in seat and seat["kind"] != "bot":
            raise serializers.ValidationError({"level": _("Only a bot takes a level.")})
        if "name" in seat and seat["kind"] != "local":
            raise serializers.ValidationError({"name": _("Only a local seat takes a name.")})
        return seat


class NewMatch(Body):
    seats = List(child=NewSeat(), min_length=1, max_length=MAX_SEATS, required=False, help_text="In playing order.")
    rules = RuleChoices(required=False)
    visibility = Choice(VISIBILITIES, default="unlisted")
    clock_seconds = Integer(
        min_value=0,
        max_value=WEEK,
        allow_null=True,
        required=False,
        help_text="Time for each roll or shut: at least 2, or else 0 or null for no clock. "
        "The default is 60 for a public match with an open seat, else none.",
    )

    def validate_clock_seconds(self, seconds: int | None) -> int | None:
        if seconds == 1:
            raise serializers.ValidationError(_("Give at least 2 seconds, or 0 for no clock."))
        return seconds or None


class Move(Body):
    version = Integer(
        min_value=0, max_value=LARGEST, required=False, help_text="If given, it must be the match's current version."
    )


class RollCommand(Move):
    dice = Choice([1, 2], default=2)
    nonce = Pattern(
        "[0-9a-f]{1,64}",
        _("Must be 1 to 64 lower-case hex digits."),
        required=False,
        help_text="Mixed into this roll and every later one, so that the server cannot have picked them.",
    )


class ShutCommand(Move):
    tiles = List(child=Integer(), max_length=MAX_TILES_NAMED, help_text="In any order.")

    def validate_tiles(self, tiles: list[int]) -> list[int]:
        return sorted(tiles, reverse=True)


class ResignCommand(Move):
    seat = Integer(
        min_value=0,
        max_value=MAX_SEATS - 1,
        required=False,
        help_text="One of a host's local seats. The default is every seat that you move for.",
    )


class ClaimCommand(Move):
    pass


class StartCommand(Body):
    fill = Choice(LEVELS, required=False, help_text="Give the free seats to bots of this level, up to three in all.")


class Reaction(Body):
    reaction = Choice(app_settings.REACTIONS, help_text="One of the `reactions` in `GET /app`.")


class QuickMatchCommand(Body):
    players = Integer(min_value=2, max_value=4, default=2)


class MatchQuery(Shape):
    at = QueryInteger(min_value=1, required=False, help_text="Show the match as it was after this event.")


class MatchListQuery(PageQuery):
    status = Choice(STATUSES, required=False)


class MyMatchesQuery(MatchListQuery):
    turn = Choice(["mine"], required=False, help_text="Only those that wait for my move, or my local seats'.")
    order = Choice(["ended"], required=False, help_text="Only those that have ended, the latest to end first.")
    boards = QueryBoolean(default=True, help_text="False leaves out the boards of contests.")

    def get_fields(self) -> dict[str, Any]:
        other = Id(required=False, help_text="Only those that this player hosts or sits in too.")
        return super().get_fields() | {"with": other}


class EventsQuery(Shape):
    after = QueryInteger(min_value=0, default=0, help_text="The last seq that you have.")
    limit = QueryInteger(min_value=1, default=200, help_text="More than 1000 counts as 1000.")

    def validate_limit(self, limit: int) -> int:
        return min(limit, MAX_EVENTS)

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
    """The variant of the game to play. Leave a rule out to get its default."""

    def get_fields(self) -> dict[str, Any]:
        return {name: rule_field(name, default=default) for name, default in DEFAULTS.items()}


class NewSeat(Shape):
    kind = Choice(
        ["me", "local", "bot", "open"],
        help_text="`me`: the caller, in at most one seat. `local`: a person who shares the caller's device, and "
        "whose moves the caller sends. `bot`: the server's bot, in at most three seats. `open`: a seat for another "
        "player to join.",
    )
    name = Name(
        required=False, help_text="Only for a `local` seat: the name to show. The default is a name like `Player 2`."
    )
    level = Choice(
        LEVELS,
        required=False,
        help_text="Only for a `bot` seat: how well it plays. `easy` shuts tiles at random, `normal` shuts the "
        "highest tile that it can, and `expert` plays the best move. The default is `normal`.",
    )

    def get_fields(self) -> dict[str, Any]:
        held = Id(
            required=False,
            help_text="Only for an `open` seat: the id of a player to challenge. The seat is held for that player, who "
            "gets a `challenge` notice. Nobody else can take the seat. A match can hold up to seven seats.",
        )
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
    seats = List(
        child=NewSeat(),
        min_length=1,
        max_length=MAX_SEATS,
        required=False,
        help_text="The seats, in playing order. At least one must not be a bot. The default is one `me` seat, which "
        "is a solo match.",
    )
    rules = RuleChoices(required=False)
    visibility = Choice(
        VISIBILITIES,
        default="unlisted",
        help_text="`public`: listed in `GET /matches`, and anyone may watch or join. `unlisted`: anyone with the id "
        "may watch. `private`: only the host, seated players and challenged players may watch. To join an unlisted "
        "or private match, a player needs the invite code or a held seat.",
    )
    clock_seconds = Integer(
        min_value=0,
        max_value=WEEK,
        allow_null=True,
        required=False,
        help_text="The seconds allowed for each roll or shut, from 2 up to a week. When they run out, the turn ends "
        "and the open tiles are scored. Send 0 or null for no clock. If you leave the field out, a public match with "
        "an open seat gets 60, and any other match gets no clock.",
    )

    def validate_clock_seconds(self, seconds: int | None) -> int | None:
        if seconds == 1:
            raise serializers.ValidationError(_("Give at least 2 seconds, or 0 for no clock."))
        return seconds or None


class Move(Body):
    version = Integer(
        min_value=0,
        max_value=LARGEST,
        required=False,
        help_text="The `version` of the match that the player is looking at. If the match has changed since, the "
        "call does nothing and answers 409 `stale_version`. Without it, there is no such check.",
    )


class RollCommand(Move):
    dice = Choice([1, 2], default=2, help_text="How many dice to roll. It must be in the match's `turn.dice_allowed`.")
    nonce = Pattern(
        "[0-9a-f]{1,64}",
        _("Must be 1 to 64 lower-case hex digits."),
        required=False,
        help_text="Random lower-case hex digits that your app makes: 16 or more are best. The server mixes them into "
        "this roll, and into later rolls until a player sends another nonce. This proves that the server did not "
        "choose the dice in advance. A contest board ignores it.",
    )


class ShutCommand(Move):
    tiles = List(
        child=Integer(),
        max_length=MAX_TILES_NAMED,
        help_text="The numbers of the tiles to shut, in any order. They must be one of the match's `turn.options`.",
    )

    def validate_tiles(self, tiles: list[int]) -> list[int]:
        return sorted(tiles, reverse=True)


class ResignCommand(Move):
    seat = Integer(
        min_value=0,
        max_value=MAX_SEATS - 1,
        required=False,
        help_text="The number of one seat to resign, for a host who also moves for local seats. By default, every "
        "seat that the caller moves for resigns.",
    )


class ClaimCommand(Move):
    pass


class StartCommand(Body):
    fill = Choice(
        LEVELS,
        required=False,
        help_text="Give the open seats to bots of this level, up to three bots in the match. Without it, the open "
        "seats are dropped.",
    )


class Reaction(Body):
    reaction = Choice(app_settings.REACTIONS, help_text="One of the `reactions` in `GET /app`.")


class QuickMatchCommand(Body):
    players = Integer(
        min_value=2, max_value=4, default=2, help_text="How many players the match should have, including the caller."
    )


class MatchQuery(Shape):
    at = QueryInteger(
        min_value=1,
        required=False,
        help_text="The `seq` of an event. Returns the match as it was just after that event, for a replay.",
    )


class MatchListQuery(PageQuery):
    status = Choice(STATUSES, required=False, help_text="List only matches with this `status`.")


class MyMatchesQuery(MatchListQuery):
    turn = Choice(
        ["mine"],
        required=False,
        help_text="`mine` lists only matches that wait for the caller to move, for their own seat or a local one.",
    )
    order = Choice(
        ["ended"],
        required=False,
        help_text="`ended` lists only matches that have ended, and puts the most recently ended first.",
    )
    boards = QueryBoolean(
        default=True,
        help_text="Send `false` to leave out contest boards, which are the solo matches played in contests.",
    )

    def get_fields(self) -> dict[str, Any]:
        other = Id(
            required=False, help_text="A player's id. List only matches that this player also hosts or has a seat in."
        )
        return super().get_fields() | {"with": other}


class EventsQuery(Shape):
    after = QueryInteger(
        min_value=0, default=0, help_text="The `seq` of the last event that you have. Only later events are listed."
    )
    limit = QueryInteger(
        min_value=1, default=200, help_text="The most events on one page. More than 1000 counts as 1000."
    )

    def validate_limit(self, limit: int) -> int:
        return min(limit, MAX_EVENTS)

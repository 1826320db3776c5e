"""Each event's JSON: for the API documents, and for checking saved records.

Today's limits have no place here, since a record may be from a day that had others.
"""

from typing import Any

from django.utils.translation import gettext_lazy as _
from drf_spectacular.utils import PolymorphicProxySerializer
from rest_framework import serializers

from common.api.fields import Boolean, Choice, Id, Integer, Pattern, Shape
from games.engine.events import ALWAYS_STORED, LEVELS, SEAT_KINDS, VISIBILITIES
from games.engine.rules import VARIANTS

RESULT_REASONS = ("shut_the_box", "lowest_score", "last_standing", "no_winner")
TURN_REASONS = ("stuck", "shut_the_box", "timeout")
CANCEL_REASONS = ("left", "abandoned", "staff")
RESULT_REASON_HELP = (
    "Why the match ended. `shut_the_box`: the winner shut every tile in the last round. `lowest_score`: the winners "
    "had the lowest score in the last round. `last_standing`: every other seat resigned. `no_winner`: a solo player "
    "did not shut the box, or every seat resigned."
)
RULE_HELP = {
    "tiles": "The number of tiles in the box. They are numbered from 1.",
    "one_die": "When a player may roll one die instead of two. `high_shut`: when every open tile is 6 or less. "
    "`low_sum`: when the open tiles add up to 6 or less. `never`: not at all.",
    "scoring": "How the tiles left open are scored. `sum`: added up, so 1, 2 and 4 score 7. `digits`: read as one "
    "number, so 1, 2 and 4 score 124. Scores by `digits` need 64-bit integers.",
    "max_tiles": "The most tiles that one move may shut. No roll can use more than 4.",
    "wins_needed": "The number of rounds that a seat must win to win the match. A solo match always has one round.",
}


def numbers(**kwargs: Any) -> serializers.ListField:
    return serializers.ListField(child=Integer(), **kwargs)


def hex_256(**kwargs: Any) -> Pattern:
    return Pattern("[0-9a-f]{64}", _("Must be 64 lower-case hex digits."), **kwargs)


def rule_field(name: str, **kwargs: Any) -> Choice | Integer:
    if isinstance(values := VARIANTS[name], range):
        return Integer(min_value=values[0], max_value=values[-1], help_text=RULE_HELP.get(name), **kwargs)
    return Choice(values, help_text=RULE_HELP.get(name), **kwargs)


class Rules(Shape):
    """The variant of the game that is played."""

    def get_fields(self) -> dict[str, Any]:
        return {name: rule_field(name, required=name in ALWAYS_STORED) for name in VARIANTS}


class Seated(Shape):
    seat = Integer(
        min_value=0,
        help_text="The seat's number, from 0. A match that starts early can have gaps in these numbers, so do not "
        "use one as an index into `seats`.",
    )


class Place(Seated):
    kind = Choice(
        SEAT_KINDS,
        help_text="`player`: a signed-in player. `local`: a person who shares the host's device, and whose moves the "
        "host sends. `bot`: the server's bot. `open`: nobody yet.",
    )
    player = Id(allow_null=True, help_text="The id of the player in the seat. Null unless `kind` is `player`.")
    level = Choice(
        LEVELS,
        allow_null=True,
        help_text="How well the bot plays: `easy`, `normal` or `expert`. Null unless `kind` is `bot`.",
    )


class SeatAndPlayer(Seated):
    player = Id(help_text="The player's id.")


class Limits(Shape):
    public_wait = Integer(
        required=False,
        help_text="The seconds that a public match waits for players before it is cancelled. If absent, an hour.",
    )
    invited_wait = Integer(
        required=False,
        help_text="The seconds that any other match waits for players before it is cancelled. If absent, a week.",
    )
    idle = Integer(
        required=False,
        help_text="The seconds without a move after which a match with no clock is cancelled. If absent, 30 days.",
    )
    seats = Integer(required=False, help_text="The most seats that the match may have. If absent, 64.")
    bots = Integer(required=False, help_text="The most bots that the match may have. If absent, 3.")


class ContestBoard(Shape):
    """Says which contest a match belongs to. A contest board is one solo match with that contest's dice."""

    id = Id(help_text="The contest's id.")
    board = Integer(min_value=1, help_text="Which of the contest's boards this is, from 1.")
    ends_at = serializers.DateTimeField(
        help_text="When the contest ends. From then on, the server refuses moves and anyone may read the match."
    )


class MatchCreatedData(Shape):
    rules = Rules()
    seats = Place(many=True, help_text="The seats as the match was created, in playing order.")
    visibility = Choice(VISIBILITIES, help_text="Who may watch and join. See `visibility` in `Match`.")
    clock_seconds = Integer(
        min_value=1,
        allow_null=True,
        help_text="The seconds allowed for each roll or shut. Null if the match has no clock.",
    )
    quick = Boolean(help_text="True if `POST /quick-match` created the match.")
    host = Id(allow_null=True, help_text="The host's id. Null in a quick match.")
    commitment = hex_256(help_text="The SHA-256 of the secret that the dice are made from, in hex.")
    held = SeatAndPlayer(
        many=True,
        required=False,
        help_text="The open seats that are each held for one player. Absent if there are none.",
    )
    limits = Limits(
        required=False, help_text="The limits of this match that differ from the usual ones. Absent if none does."
    )
    contest = ContestBoard(required=False)


class MatchStartedData(Shape):
    seats = Place(
        many=True,
        help_text="The seats that play, in playing order. Seats that were still open have been dropped or given to "
        "bots.",
    )
    rated = Boolean(help_text="Whether the result will change the players' ratings.")


class DiceRolledData(Seated):
    dice = serializers.ListField(
        child=Integer(min_value=1, max_value=6), min_length=1, max_length=2, help_text="The number on each die."
    )
    roll = Integer(help_text="Counts the rolls of all seats in the match, from 1. It is not the total of the dice.")
    nonce = Pattern(
        "[0-9a-f]{1,64}",
        _("Must be 1 to 64 lower-case hex digits."),
        allow_blank=True,
        help_text="The nonce that was mixed into this roll: the last one that any player sent in the match. Empty if "
        "there was none, and always on a contest board.",
    )


class TilesShutData(Seated):
    tiles = numbers(help_text="The tiles that were shut, highest first.")


class TurnEndedData(Seated):
    open = numbers(help_text="The tiles that were left open, lowest first.")
    score = Integer(help_text="The score of the open tiles. Lower is better, and 0 means that the box was shut.")
    reason = Choice(
        TURN_REASONS,
        help_text="Why the turn ended. `stuck`: no open tiles add up to the roll. `shut_the_box`: every tile is "
        "shut. `timeout`: the clock ran out.",
    )


class SeatResignedData(Seated):
    pass


class RoundEndedData(Shape):
    round = Integer(help_text="The round's number, from 1.")
    winners = numbers(
        help_text="The numbers of the seats with the lowest score. Empty if a solo player did not shut the box."
    )


class MatchFinishedData(Shape):
    winners = numbers(
        help_text="The numbers of the winning seats. There are several after a tie, and none if nobody won."
    )
    reason = Choice(RESULT_REASONS, help_text=RESULT_REASON_HELP)
    secret = hex_256(
        help_text="The secret that the dice were made from, in hex. Its SHA-256 is the match's `commitment`."
    )


class MatchCancelledData(Shape):
    reason = Choice(
        CANCEL_REASONS,
        help_text="Why the match was cancelled. `left`: the host left, or too few players remained. `abandoned`: "
        "nobody joined or moved in time, or the match is a contest board and the contest ended. `staff`: the staff "
        "cancelled the match or its contest.",
    )
    secret = hex_256(
        help_text="The secret that the dice were made from, in hex. Its SHA-256 is the match's `commitment`."
    )


class RematchCreatedData(Shape):
    match = Id(help_text="The id of the new match.")


class PlayerMergedData(Shape):
    def get_fields(self) -> dict[str, Any]:
        return {
            "from": Id(help_text="The id of the guest, who no longer exists."),
            "to": Id(help_text="The id of the player who takes the guest's place."),
        }


class DiceReseededData(Shape):
    secret = hex_256(help_text="The secret of the rolls before this event, in hex. It is no longer used.")
    commitment = hex_256(help_text="The SHA-256 of the new secret, which later rolls are made from, in hex.")


def _event(kind: str, data: Any, meaning: str) -> type[Shape]:
    fields = {
        "seq": Integer(help_text="The event's number in its match. Events are numbered from 1, with no gaps."),
        "type": Choice([kind], help_text=meaning),
        "at": serializers.DateTimeField(help_text="When it happened."),
        "data": data,
    }
    return type(kind.title().replace("_", ""), (Shape,), fields)


EVENTS = {
    kind: _event(kind, data, meaning)
    for kind, data, meaning in [
        ("match_created", MatchCreatedData(), "The match was created. This is always the first event."),
        ("seat_taken", SeatAndPlayer(), "A player took an open seat."),
        ("seat_left", SeatAndPlayer(), "A player left before the start, so their seat is open again."),
        ("seat_declined", SeatAndPlayer(), "A player declined the seat that was held for them."),
        ("match_started", MatchStartedData(), "Play began."),
        ("dice_rolled", DiceRolledData(), "A seat rolled the dice."),
        ("tiles_shut", TilesShutData(), "A seat shut tiles that add up to its roll."),
        ("turn_ended", TurnEndedData(), "A seat's turn ended, and its open tiles were scored."),
        ("seat_resigned", SeatResignedData(), "A seat resigned, or was resigned by a claim, a ban or a deletion."),
        ("round_ended", RoundEndedData(), "Every seat has had its turn, or one seat has shut the box."),
        ("match_finished", MatchFinishedData(), "The match ended with a result."),
        ("match_cancelled", MatchCancelledData(), "The match ended without a result."),
        ("match_voided", serializers.DictField(), "The finished match no longer counts. `data` is empty."),
        ("rematch_created", RematchCreatedData(), "A player offered a rematch."),
        ("player_merged", PlayerMergedData(), "A guest in the match was merged into an account."),
        ("dice_reseeded", DiceReseededData(), "The server was restored from a backup, so the dice have a new secret."),
    ]
}


def events(**kwargs: Any) -> Any:
    shapes: Any = EVENTS
    return PolymorphicProxySerializer("MatchEvent", shapes, resource_type_field_name="type", many=True, **kwargs)

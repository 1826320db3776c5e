"""What the match routes answer, for the API documents. `services.present` builds the answers themselves."""

from rest_framework import serializers

from common.api.fields import Boolean, Choice, Id, Integer, Shape, Text
from common.api.schema import next_page
from games.api.event_shapes import (
    RESULT_REASON_HELP,
    RESULT_REASONS,
    ContestBoard,
    Place,
    Rules,
    events,
    hex_256,
    numbers,
)
from games.engine.events import VISIBILITIES
from games.engine.state import STATUSES

ACTIONS = ("roll", "shut")


class AwaitedPlayer(Shape):
    id = Id()
    name = Text(help_text="The player's name, to show in the empty seat.")


class Seat(Place):
    name = Text(
        allow_null=True,
        help_text="The name to show for the player, the local player or the bot. Null for an open seat.",
    )
    username = Text(
        allow_null=True,
        help_text="The username of the player in the seat. Null if there is no such player, or they have no username.",
    )
    avatar = Text(
        allow_null=True,
        help_text="The `avatar` of the player in the seat. Null if there is no such player, or they have no avatar.",
    )
    open = numbers(
        help_text="The seat's tiles that are still open in this round, lowest first. After the match, those of the "
        "last round."
    )
    score = Integer(
        allow_null=True,
        help_text="The score of the tiles left open in this round. Null until the seat's turn has ended. Lower is "
        "better, and 0 means that the box was shut.",
    )
    wins = Integer(help_text="The number of rounds that the seat has won in this match.")
    resigned = Boolean(help_text="True if the seat has resigned. It plays no more, and cannot win.")
    held_for = AwaitedPlayer(
        allow_null=True,
        help_text="The only player who may take this open seat. Null if the seat is taken, or is not held for anyone.",
    )
    deleted = Boolean(
        help_text="True if the seat's person was erased when an account was deleted. Their name is then a "
        "placeholder in English, so show your own translation."
    )


class Turn(Shape):
    seat = Integer(help_text="The number of the seat that must move.")
    action = Choice(ACTIONS, help_text="The call to make next: `roll` or `shut`.")
    dice = numbers(help_text="The number on each die that was just rolled. Empty when `action` is `roll`.")
    options = serializers.ListField(
        child=numbers(),
        help_text="Every set of tiles that may be shut. Send one as `tiles`. Sets with fewer tiles come first, and "
        "then those with higher tiles. Empty when `action` is `roll`.",
    )
    dice_allowed = numbers(
        help_text="How many dice may be rolled: `[2]`, or `[1, 2]` if the player can choose. Empty when `action` is "
        "`shut`."
    )
    deadline = serializers.DateTimeField(
        allow_null=True,
        help_text="When the clock runs out, which ends the turn and scores the open tiles. Count down from the "
        "server's `now`, not the device's clock. Null if the match has no clock.",
    )


class Result(Shape):
    winners = numbers(
        help_text="The numbers of the winning seats. There are several after a tie, and none if nobody won."
    )
    reason = Choice(RESULT_REASONS, help_text=RESULT_REASON_HELP)


class Fairness(Shape):
    """What a client needs to check that the server did not change the dice."""

    commitment = hex_256(
        help_text="The SHA-256 of `secret`, in hex. It is known from the start, and changes only with a "
        "`dice_reseeded` event."
    )
    secret = hex_256(
        allow_null=True, help_text="The 32 bytes that the dice are made from, in hex. Null until the match has ended."
    )


class Match(Shape):
    """The state of a match: all that a client needs to draw it.

    In a round, each seat plays one turn on its own box of tiles. The player rolls, shuts open tiles that add up to the
    roll, and repeats until no tiles fit. The tiles left open are the score, and the lowest score wins the round.
    """

    id = Id()
    version = Integer(
        help_text="The `seq` of the match's latest event. Of two copies of a match, the one with the higher version "
        "is newer."
    )
    status = Choice(
        STATUSES,
        help_text="`waiting`: some seats are still open. `playing`: in play. `finished`: ended with a `result`. "
        "`cancelled`: ended without one. `voided`: finished, but no longer counts in statistics or ratings.",
    )
    visibility = Choice(
        VISIBILITIES,
        help_text="`public`: listed in `GET /matches`, and anyone may watch or join. `unlisted`: anyone with the id "
        "may watch. `private`: only the host, seated players and challenged players may watch. To join an unlisted "
        "or private match, a player needs the invite code or a held seat.",
    )
    quick = Boolean(help_text="True if `POST /quick-match` created the match.")
    rated = Boolean(
        help_text="Whether the result changes the players' ratings. Only a quick match between registered players "
        "can be rated. It is false until the match starts."
    )
    clock_seconds = Integer(
        allow_null=True, help_text="The seconds allowed for each roll or shut. Null if the match has no clock."
    )
    rules = Rules()
    host = Id(
        allow_null=True,
        help_text="The id of the host, who can start the match early and who moves for its local seats. Null in a "
        "quick match.",
    )
    created_at = serializers.DateTimeField()
    updated_at = serializers.DateTimeField(help_text="The time of the latest event.")
    started_at = serializers.DateTimeField(allow_null=True, help_text="When play began. Null if it has not.")
    ended_at = serializers.DateTimeField(
        allow_null=True, help_text="When the match finished or was cancelled. Null until then."
    )
    round = Integer(help_text="The current round, from 1. After the match, the last round.")
    seats = Seat(
        many=True, help_text="In the playing order of the first round. Each later round begins one seat further on."
    )
    turn = Turn(allow_null=True, help_text="Who must move, and what they may do. Null unless `status` is `playing`.")
    result = Result(allow_null=True, help_text="Who won, and why. Null unless `status` is `finished` or `voided`.")
    rematch = Id(
        allow_null=True, help_text="The id of the latest rematch that was offered after this match. Null if none was."
    )
    rematch_of = Id(
        allow_null=True, help_text="The id of the match that this one is a rematch of. Null if it is not a rematch."
    )
    contest = ContestBoard(allow_null=True, help_text="Null unless the match is a contest board.")
    fairness = Fairness()


class Outcome(Shape):
    """The answer to a command. Draw the screen from `match`, and animate from `events`."""

    match = Match()
    events = events(help_text="What has just happened, oldest first, including any moves that bots made in reply.")
    now = serializers.DateTimeField(
        help_text="The server's time. Count down to a `deadline` from this, not from the device's clock."
    )


class EventPage(Shape):
    results = events()
    next = next_page()


class MatchRecord(Shape):
    format = Integer(
        help_text="The version of the record's format, for tools that check it. It is 3 if there is a "
        "`dice_reseeded` event. Otherwise it is 2 for a contest board, or if there is a `seat_declined` or "
        "`player_merged` event. Otherwise it is 1."
    )
    match = Match()
    events = events(help_text="Every event of the match, oldest first.")


class Invite(Shape):
    code = Text(help_text="Ten characters to give to a friend, who joins with `POST /invites/{code}/join`.")
    url = serializers.URLField(
        help_text="A link to share. It opens the invite in the web client, or in your app if the app claims such links."
    )

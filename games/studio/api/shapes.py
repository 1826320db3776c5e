"""The queries, bodies and answers of the service's routes."""

from typing import Any

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from accounts.api.bodies import Language
from common.api.fields import Boolean, Choice, Date, Id, Integer, Moment, Name, Pattern, QueryInteger, Shape, Text
from games.admin.player_forms import LONGEST_MESSAGE
from games.api.event_shapes import Place
from games.api.export import Ban
from games.api.players import PlayerProfile
from games.contests.shapes import Streak
from games.studio import feed

# What each type of entry means, and the fields of its `data`.
TYPES = {
    "player_created": "A guest or an account was created. It has `player`.",
    "player_registered": "A player registered, or first signed in with an OpenID provider. It has `player`.",
    "player_deleted": "An account was deleted, or an idle guest expired. Erase your data about them. It has `player`.",
    "player_banned": "A player was banned. It has `player` and `until`.",
    "player_unbanned": "A ban was lifted. A ban that runs out makes no entry. It has `player`.",
    "player_merged": "A guest was merged into an account. It has `from` and `to`.",
    "match_ended": "A match finished or was cancelled. It has `match`, `status`, `rated`, `contest` and `seats`.",
    "match_voided": "A finished match no longer counts. It has `match`.",
    "daily_finished": "A player finished the daily contest. It has `player`, `date`, `streak` and `resigned`.",
    "contest_ended": "A contest reached its end without being cancelled. It has `contest` and `winners`.",
    "report_made": "A player was reported to the staff. It has `report` and `player`.",
}


class FeedQuery(Shape):
    after = Pattern(
        feed.CURSOR_PATTERN,
        _("This is not a cursor of the feed."),
        required=False,
        help_text="The `cursor` of the last page or entry that you handled. Without it, the feed starts at its "
        "oldest entry.",
    )
    limit = QueryInteger(
        min_value=1,
        default=feed.PAGE,
        help_text=f"The most entries on one page. More than {feed.PAGE} counts as {feed.PAGE}.",
    )


class FeedSeat(Place):
    score = Integer(
        allow_null=True,
        help_text="The seat's score in the last round. Lower is better. Null if the seat did not finish its turn.",
    )
    won = Boolean(help_text="True if the seat won the match, alone or in a tie.")
    resigned = Boolean(help_text="True if the seat resigned.")
    rolls = Integer(
        help_text="How many times the seat rolled in the whole match. Use it to tell a played win from a gift."
    )


class FeedData(Shape):
    """The details of an entry. The entry's `type` says which of these fields are present."""

    player = Id(
        required=False, help_text="The id of the player whom the entry is about. In `report_made`, the reported player."
    )
    until = serializers.DateTimeField(
        required=False, allow_null=True, help_text="When the ban ends. Null if it has no end."
    )
    to = Id(required=False, help_text="The id of the account that the guest was merged into.")
    match = Id(required=False, help_text="The match's id.")
    status = Choice(
        ["finished", "cancelled"],
        required=False,
        help_text="`finished` if the match ended with a result, and `cancelled` if it ended without one.",
    )
    rated = Boolean(required=False, help_text="Whether the match was rated.")
    contest = Id(
        required=False,
        allow_null=True,
        help_text="The contest's id. In `match_ended`, null unless the match is a contest board.",
    )
    seats = FeedSeat(many=True, required=False, help_text="How each seat of the match did.")
    date = Date(required=False, help_text="The day of the daily contest, such as `2030-01-31`.")
    streak = Integer(
        required=False,
        help_text="How many days in a row the player has finished the daily contest, including this one.",
    )
    resigned = Integer(required=False, help_text="How many of the day's boards the player resigned.")
    winners = serializers.ListField(
        child=Id(), required=False, help_text="The ids of all the players who share first place."
    )
    report = Id(required=False, help_text="The report's id.")

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {"from": Id(required=False, help_text="The id of the guest who was merged.")}


class FeedEntry(Shape):
    cursor = Text(help_text="Marks this entry's place in the feed. Send it as `after` to get the entries that follow.")
    type = Choice(TYPES, help_text="\n".join(f"- `{type}`: {meaning}" for type, meaning in TYPES.items()))
    at = serializers.DateTimeField(
        help_text="When it happened. Entries can be slightly out of order by this time, so rely on the feed's order."
    )
    data = FeedData()  # type: ignore[assignment]


class FeedPage(Shape):
    results = FeedEntry(many=True)
    cursor = Text(help_text="Send it as `after` in your next call, even if `results` is empty.")


class ServicePlayer(PlayerProfile):
    """A player, with what only the studio may know about them."""

    created_at = serializers.DateTimeField()
    language = Language(help_text="The language of the player's emails and pushes.")
    streak = Streak()
    ban = Ban(allow_null=True, help_text="Null unless the player is banned now.")


class Paragraph(Name):
    """Line breaks become spaces, as in the admin's forms."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(max_length=LONGEST_MESSAGE, **kwargs)

    def to_internal_value(self, data: Any) -> str:
        return super().to_internal_value(" ".join(data.split()) if isinstance(data, str) else data)


class NewBan(Shape):
    reason = Paragraph(help_text="The reason, which the player can read.")
    until = Moment(
        required=False,
        help_text="When the ban ends. It must be in the future, and include the offset from UTC, such as `Z`. "
        "Without it, the ban has no end.",
    )


class Unban(Shape):
    reason = Paragraph(required=False, help_text="A note for the staff's log. The player does not see it.")


class Message(Shape):
    text = Paragraph(help_text="The message, in plain text. Line breaks become spaces.")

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

TYPES = {
    "player_created": "`player`",
    "player_registered": "`player`",
    "player_deleted": "`player`",
    "player_banned": "`player`, `until`",
    "player_unbanned": "`player`",
    "player_merged": "`from`, `to`",
    "match_ended": "`match`, `status`, `rated`, `contest`, `seats`",
    "match_voided": "`match`",
    "daily_finished": "`player`, `date`, `streak`, `resigned`",
    "contest_ended": "`contest`, `winners`",
    "report_made": "`report`, `player`",
}


class FeedQuery(Shape):
    after = Pattern(
        feed.CURSOR_PATTERN,
        _("This is not a cursor of the feed."),
        required=False,
        help_text="The last answer's `cursor`. Without it, the feed starts at the oldest entry that is kept.",
    )
    limit = QueryInteger(min_value=1, default=feed.PAGE, help_text=f"More than {feed.PAGE} counts as {feed.PAGE}.")


class FeedSeat(Place):
    score = Integer(allow_null=True, help_text="In the last round. Null if the seat's turn did not end.")
    won = Boolean()
    resigned = Boolean()
    rolls = Integer(help_text="How often this seat rolled, in all rounds.")


class FeedData(Shape):
    """The entry's `type` says which of these it has."""

    player = Id(required=False)
    until = serializers.DateTimeField(required=False, allow_null=True, help_text="Null for a ban with no end.")
    to = Id(required=False, help_text="The account that the guest has become.")
    match = Id(required=False)
    status = Choice(["finished", "cancelled"], required=False)
    rated = Boolean(required=False)
    contest = Id(required=False, allow_null=True, help_text="Null for a match that is not a contest's board.")
    seats = FeedSeat(many=True, required=False)
    date = Date(required=False, help_text="The daily box's date.")
    streak = Integer(required=False, help_text="The days in a row, with this one.")
    resigned = Integer(required=False, help_text="How many of the day's boards the player resigned.")
    winners = serializers.ListField(child=Id(), required=False, help_text="All who share first place.")
    report = Id(required=False)

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {"from": Id(required=False, help_text="The guest.")}


class FeedEntry(Shape):
    cursor = Text(help_text="Send it as `after` to go on from this entry.")
    type = Choice(TYPES, help_text=" ".join(f"`{type}` has {fields}." for type, fields in TYPES.items()))
    at = serializers.DateTimeField(help_text="When it happened. The feed's order may differ a little from these times.")
    data = FeedData()  # type: ignore[assignment]


class FeedPage(Shape):
    results = FeedEntry(many=True)
    cursor = Text(help_text="Send it as the next `after`.")


class ServicePlayer(PlayerProfile):
    created_at = serializers.DateTimeField()
    language = Language()
    streak = Streak()
    ban = Ban(allow_null=True, help_text="Null unless the player is banned now.")


class Paragraph(Name):
    """Line breaks become spaces, as in the admin's forms."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(max_length=LONGEST_MESSAGE, **kwargs)

    def to_internal_value(self, data: Any) -> str:
        return super().to_internal_value(" ".join(data.split()) if isinstance(data, str) else data)


class NewBan(Shape):
    reason = Paragraph(help_text="The player reads it.")
    until = Moment(required=False, help_text="Without it, the ban has no end.")


class Unban(Shape):
    reason = Paragraph(required=False, help_text="For the staff's log.")


class Message(Shape):
    text = Paragraph(help_text="It goes to the player's inbox, and is pushed.")

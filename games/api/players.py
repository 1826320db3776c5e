"""Profiles, ratings and leaderboards."""

from django.http import HttpResponse
from django.utils.translation import gettext_noop
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers
from rest_framework.request import Request

from accounts.api.base import PlayerView, PublicView
from accounts.api.shapes import Player
from accounts.services.social import friends
from common import ids
from common.api.fields import Choice, Id, Integer, Shape
from common.api.paging import PageQuery, cut_page, newest_first, read_cursor
from common.api.schema import operation, page_of
from common.api.views import answer
from common.errors import Invalid, NotFound
from games.services import queries
from games.services.stats import leaderboards, profiles

TAG = "players"


class Stats(Shape):
    """Finished matches, and the player's own seat. From `turns` on, only the standard rules count."""

    matches = Integer()
    wins = Integer(help_text="Against a bot or another player.")
    turns = Integer()
    boxes_shut = Integer()
    best_score = Integer(allow_null=True)
    average_score = serializers.FloatField(allow_null=True)
    accuracy = serializers.FloatField(allow_null=True, help_text="The share of decisions that lost nothing.")


class PlayerProfile(Player):
    rating = Integer(allow_null=True, help_text="Null before a rated match.")
    stats = Stats()


class RatingChange(Shape):
    match = Id()
    before = Integer()
    after = Integer()


class MatchRating(Shape):
    player = Id()
    before = Integer()
    after = Integer()


class HeadToHead(Shape):
    matches = Integer(help_text="Finished matches that both sat in.")
    wins = Integer()
    losses = Integer()
    draws = Integer(help_text="Both won, or neither did.")


class LeaderboardRow(Shape):
    rank = Integer(help_text="Equal values share a rank.")
    player = Player()
    value = Integer()


class Leaderboard(Shape):
    results = LeaderboardRow(many=True)
    next = serializers.URLField(allow_null=True)
    me = LeaderboardRow(allow_null=True)


class BoardQuery(PageQuery):
    period = Choice(leaderboards.PERIODS, default="all", help_text="The last 7 or 30 days. `rating` takes only `all`.")
    among = Choice(["friends"], required=False, help_text="Only me and my friends, guests too. It needs a token.")


class ProfileView(PublicView):
    @operation("getPlayer", "A player, with statistics", tag=TAG, answers=PlayerProfile)
    def get(self, request: Request, id: str) -> HttpResponse:
        return answer(profiles.profile(id))


class HeadToHeadView(PlayerView):
    @operation("getHeadToHead", "How I have done against a player", tag=TAG, answers=HeadToHead)
    def get(self, request: Request, id: str) -> HttpResponse:
        return answer(profiles.head_to_head(self.signed_in().player, id))


class MatchRatingsView(PublicView):
    @operation("listMatchRatings", "How a match changed its players' ratings", tag=TAG, answers=page_of(MatchRating))
    def get(self, request: Request, id: str) -> HttpResponse:
        """In seat order, on one page. It is empty unless the match is rated and finished."""
        return answer({"results": profiles.ratings_in(queries.visible(self.viewer, id)), "next": None})


class MyRatingsView(PlayerView):
    @operation(
        "listMyRatings", "How my rating has changed", tag=TAG, parameters=[PageQuery], answers=page_of(RatingChange)
    )
    def get(self, request: Request) -> HttpResponse:
        history, query = profiles.rating_history(self.signed_in().player), self.read_query(PageQuery)
        return answer(newest_first(request, query, history, profiles.rating_changes, "ended_at", "match_id"))


class LeaderboardView(PublicView):
    @operation(
        "getLeaderboard",
        "The best registered players",
        tag=TAG,
        parameters=[BoardQuery, OpenApiParameter("board", str, OpenApiParameter.PATH, enum=leaderboards.BOARD_NAMES)],
        answers=Leaderboard,
    )
    def get(self, request: Request, board: str) -> HttpResponse:
        """`wins` counts rated matches. A player with nothing to count is not listed."""
        if board not in leaderboards.BOARD_NAMES:
            raise NotFound
        query, after = self.read_query(BoardQuery), None
        if board == "rating" and query["period"] != "all":
            raise Invalid({"period": [gettext_noop("The rating board has no periods.")]})
        if "cursor" in query:
            value, player = read_cursor(query["cursor"], "-?[0-9]{1,9}", ids.PATTERN)
            after = (int(value), player)
        among = friends.circle(self.signed_in().player) if "among" in query else None
        ranking = leaderboards.Board(board, query["period"], among)
        found = ranking.page(query["limit"] + 1, after)
        rows, following = cut_page(request, found, query["limit"], lambda row: (row["value"], row["player"]["id"]))
        return answer({"results": rows, "next": following, "me": ranking.row_of(self.viewer)})

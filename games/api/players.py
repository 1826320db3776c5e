"""Profiles, ratings and leaderboards."""

from django.http import HttpResponse
from django.utils.translation import gettext_noop
from rest_framework import serializers
from rest_framework.request import Request

from accounts.api.base import PlayerView, PublicView
from accounts.api.shapes import Player
from accounts.services.social import friends
from common import ids
from common.api.fields import Choice, Id, Integer, Shape
from common.api.paging import PageQuery, cut_page, newest_first, read_cursor
from common.api.schema import in_path, next_page, operation, page_of
from common.api.views import answer
from common.errors import Invalid, NotFound
from games.services import queries
from games.services.stats import leaderboards, profiles

TAG = "players"
_BOARD = in_path(
    "board",
    "What to rank by: `rating`, `wins` in rated matches, or `boxes_shut` under the standard rules.",
    enum=leaderboards.BOARD_NAMES,
)


class Stats(Shape):
    """Totals for the player's own seat in finished matches, without voided matches and contest boards. All but
    `matches` and `wins` count only turns played under the standard rules.
    """

    matches = Integer(help_text="The number of finished matches, including solo ones.")
    wins = Integer(help_text="The number of matches won against a bot or another player.")
    turns = Integer(help_text="The number of turns played. A turn is all of a seat's rolls in one round.")
    boxes_shut = Integer(help_text="The number of turns in which the player shut every tile.")
    best_score = Integer(allow_null=True, help_text="The lowest score of a turn. Null if `turns` is 0.")
    average_score = serializers.FloatField(allow_null=True, help_text="The mean score of a turn. Null if `turns` is 0.")
    accuracy = serializers.FloatField(
        allow_null=True,
        help_text="The share of the player's decisions that were as good as the best move, from 0 to 1. Null if they "
        "have made none.",
    )


class PlayerProfile(Player):
    """A player, with their rating and statistics."""

    rating = Integer(
        allow_null=True,
        help_text="The player's skill rating. Higher is better. Null until they have finished a rated match.",
    )
    stats = Stats()


class RatingChange(Shape):
    match = Id(help_text="The id of the rated match.")
    before = Integer(help_text="The player's rating before the match.")
    after = Integer(help_text="The player's rating after the match.")


class MatchRating(Shape):
    player = Id(help_text="The player's id.")
    before = Integer(help_text="The player's rating before the match.")
    after = Integer(help_text="The player's rating after the match.")


class HeadToHead(Shape):
    matches = Integer(help_text="The number of finished matches in which both players had a seat.")
    wins = Integer(help_text="The matches that the caller won and the other player did not.")
    losses = Integer(help_text="The matches that the other player won and the caller did not.")
    draws = Integer(help_text="The matches that both won, or that neither won.")


class LeaderboardRow(Shape):
    rank = Integer(help_text="The player's place, from 1. Players with the same `value` share a rank.")
    player = Player()
    value = Integer(help_text="The player's rating, wins or boxes shut, depending on the leaderboard.")


class Leaderboard(Shape):
    results = LeaderboardRow(many=True)
    next = next_page()
    me = LeaderboardRow(
        allow_null=True,
        help_text="The caller's own row, even if it is on another page. Null without a token, or if the caller is "
        "not on this leaderboard.",
    )


class BoardQuery(PageQuery):
    period = Choice(
        leaderboards.PERIODS,
        default="all",
        help_text="Count `all` time, the last 7 days (`week`) or the last 30 days (`month`). The `rating` "
        "leaderboard takes only `all`.",
    )
    among = Choice(
        ["friends"],
        required=False,
        help_text="`friends` ranks only the caller and their friends, including guests. It needs a token.",
    )


class ProfileView(PublicView):
    @operation("getPlayer", "A player, with statistics", tag=TAG, answers=PlayerProfile)
    def get(self, request: Request, id: str) -> HttpResponse:
        """Returns any player's public profile. It needs no token. The answer is 404 for a player who was deleted, or
        for a guest who was merged into an account.
        """
        return answer(profiles.profile(id))


class HeadToHeadView(PlayerView):
    @operation("getHeadToHead", "How I have done against a player", tag=TAG, answers=HeadToHead)
    def get(self, request: Request, id: str) -> HttpResponse:
        """Counts the caller's wins, losses and draws against the player with this id. The caller's own id is 400
        `invalid`.
        """
        return answer(profiles.head_to_head(self.signed_in().player, id))


class MatchRatingsView(PublicView):
    @operation("listMatchRatings", "How a match changed its players' ratings", tag=TAG, answers=page_of(MatchRating))
    def get(self, request: Request, id: str) -> HttpResponse:
        """Lists each player's rating before and after the match, in seat order and on one page. The list is empty
        unless the match is rated and finished.
        """
        return answer({"results": profiles.ratings_in(queries.visible(self.viewer, id)), "next": None})


class MyRatingsView(PlayerView):
    @operation(
        "listMyRatings", "How my rating has changed", tag=TAG, parameters=[PageQuery], answers=page_of(RatingChange)
    )
    def get(self, request: Request) -> HttpResponse:
        """Lists how each rated match changed the caller's rating, the most recent first."""
        history, query = profiles.rating_history(self.signed_in().player), self.read_query(PageQuery)
        return answer(newest_first(request, query, history, profiles.rating_changes, "ended_at", "match_id"))


class LeaderboardView(PublicView):
    @operation(
        "getLeaderboard",
        "The best registered players",
        tag=TAG,
        parameters=[BoardQuery, _BOARD],
        answers=Leaderboard,
    )
    def get(self, request: Request, board: str) -> HttpResponse:
        """Ranks registered players, highest first. Guests, banned players and players with nothing to count are left
        out. It needs no token, but with one the answer includes the caller's own row.
        """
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

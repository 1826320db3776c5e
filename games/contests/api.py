"""The contest routes."""

from functools import partial

from django.db.models import QuerySet
from django.http import HttpResponse
from rest_framework.permissions import IsAuthenticatedOrReadOnly
from rest_framework.request import Request

from accounts.api.base import PublicView
from accounts.services.social import friends
from common import ids
from common.api.paging import FLOAT, PageQuery, cut_page, newest_first, read_cursor
from common.api.routes import route
from common.api.schema import operation, page_of
from common.api.views import answer
from common.runtime import lanes
from games.api import export
from games.api.commands import KEY_PARAMETER, CommandView, command_operation
from games.contests import hosting, playing, present, shapes
from games.contests.models import Contest
from games.contests.standings import Standings

TAG = "contests"


class DailyView(PublicView):
    @operation(
        "getDaily", "The daily contest", tag=TAG, parameters=[shapes.DailyQuery], answers=shapes.Daily, errors=[404]
    )
    def get(self, request: Request) -> HttpResponse:
        """Returns today's daily contest, or that of an earlier `date`. Play it with `POST /contests/{id}/play`. With a
        token, the answer includes the caller's results and streak.

        The answer is 404 for a future day, and for a past day on which the server held no daily contest.
        """
        return answer(present.show_daily(self.read_query(shapes.DailyQuery).get("date"), self.viewer))


class ListView(CommandView):
    # Each contest on a page counts its players.
    lane = lanes.SLOW

    def page(self, contests: QuerySet[Contest]) -> HttpResponse:
        show = partial(present.show_many, viewer=self.viewer)
        return answer(newest_first(self.request, self.read_query(PageQuery), contests, show, "starts_at"))


class ContestsView(ListView):
    permission_classes = [IsAuthenticatedOrReadOnly]

    @operation("listContests", "Public contests", tag=TAG, parameters=[PageQuery], answers=page_of(shapes.Contest))
    def get(self, request: Request) -> HttpResponse:
        """Lists the contests that the staff have made, the latest to start first. Daily contests and players'
        tournaments are not listed.
        """
        return self.page(hosting.public())

    @operation(
        "createContest",
        "Make a tournament",
        tag=TAG,
        body=shapes.NewContest,
        parameters=[KEY_PARAMETER],
        answers=shapes.Contest,
        status=201,
        errors=[422],
        examples={
            "Starting now": {"name": "Office cup", "boards": 3},
            "Planned, with twelve tiles": {
                "name": "Friday night",
                "rules": {"tiles": 12},
                "starts_at": "2030-02-01T18:00:00Z",
                "ends_at": "2030-02-01T23:00:00Z",
            },
        },
    )
    def post(self, request: Request) -> HttpResponse:
        """Creates an unlisted contest, with the caller as its host. Anyone who has its id can see it and play, so share
        the id or the link `/contests/{id}`.

        Errors: 429 `rate_limited` if the caller hosts 50 contests that have not ended.
        """
        fields = self.read_body(shapes.NewContest)
        return answer(present.show(hosting.host(self.sender(), **fields), self.viewer), 201)


class MyContestsView(ListView):
    @operation(
        "listMyContests",
        "Contests that I host or have begun",
        tag=TAG,
        parameters=[PageQuery],
        answers=page_of(shapes.Contest),
    )
    def get(self, request: Request) -> HttpResponse:
        """Lists the contests that the caller hosts or has begun a board in, including daily ones. The latest to start
        comes first.
        """
        return self.page(hosting.of_player(self.signed_in().player))


class ContestView(PublicView):
    @operation("getContest", "A contest", tag=TAG, answers=shapes.Contest)
    def get(self, request: Request, id: str) -> HttpResponse:
        """Returns a contest of any kind. It needs no token, but with one the answer includes the caller's results. The
        socket `/ws/v1/contests/{id}` tells you when to read it again.
        """
        return answer(present.show(hosting.find(id), self.viewer))


class PlayView(CommandView):
    @command_operation("playContest", "Start or resume my next contest board")
    def post(self, request: Request, id: str) -> HttpResponse:
        """Returns the caller's unfinished board in this contest, or starts their next one. A board is a private solo
        match: play it with the usual `roll` and `shut` calls, and then call this again. Each board can be played only
        once.

        Errors: 409 `contest_closed` if the contest is not open; 409 `contest_done` after the last board.
        """
        return self.run(playing.play, id)


class StandingsView(PublicView):
    @operation(
        "getStandings", "A contest's standings", tag=TAG, parameters=[shapes.StandingsQuery], answers=shapes.Standings
    )
    def get(self, request: Request, id: str) -> HttpResponse:
        """Ranks the players who have finished at least one board. Players with more finished boards come first. Ties go
        to the lower `total`, and then to the lower `lost`. Banned and deleted players are left out.
        """
        query, after = self.read_query(shapes.StandingsQuery), None
        if "cursor" in query:
            boards, total, lost, player = read_cursor(query["cursor"], "[0-9]{1,2}", "[0-9]{1,18}", FLOAT, ids.PATTERN)
            after = (int(boards), int(total), float(lost), player)
        contest = hosting.find(id)
        standings = Standings(contest, friends.circle(self.signed_in().player) if "among" in query else None)
        found = standings.page(query["limit"] + 1, after)
        rows, following = cut_page(
            request, found, query["limit"], lambda row: (row["boards"], row["total"], row["lost"], row["player"]["id"])
        )
        mine = standings.row_of(self.viewer)
        shown = present.with_boards(contest, [*rows, mine] if mine else rows)
        return answer({"results": shown[: len(rows)], "next": following, "me": shown[-1] if mine else None})


export.more_exported["contests"] = shapes.Contest(
    many=True, help_text="The contests that the player hosts or has begun."
)
urlpatterns = [
    route("daily", DailyView),
    route("contests", ContestsView),
    route("contests/<id:id>", ContestView),
    route("contests/<id:id>/play", PlayView),
    route("contests/<id:id>/standings", StandingsView),
    route("me/contests", MyContestsView),
]

"""Search for players."""

from django.http import HttpResponse
from rest_framework.request import Request

from accounts import present
from accounts.api import shapes
from accounts.api.base import PlayerView
from accounts.services.social import player_search
from common import ids
from common.api.fields import Text
from common.api.paging import PageQuery, cut_page, read_cursor
from common.api.schema import operation, page_of
from common.api.views import answer


class SearchQuery(PageQuery):
    q = Text(
        max_length=100,
        help_text="A friend code, a whole username, or at least the first three characters of a username.",
    )


class SearchView(PlayerView):
    @operation("findPlayers", "Find a player", tag="friends", parameters=[SearchQuery], answers=page_of(shapes.Player))
    def get(self, request: Request) -> HttpResponse:
        """Finds players by friend code or username. The owner of the friend code comes first, and then matching
        usernames in order. A guest can be found only by friend code. Banned players, and players whom the caller has
        blocked, are left out.
        """
        caller, query, after = self.signed_in(), self.read_query(SearchQuery), None
        if "cursor" in query:
            spelling, player = read_cursor(query["cursor"], "[^\0]*", ids.PATTERN)
            after = (spelling, player)
        found = player_search.search(caller.player, query["q"], query["limit"] + 1, after)
        page, following = cut_page(request, found, query["limit"], lambda row: row[1])
        return answer({"results": [present.public(player) for player, _ in page], "next": following})

"""All that an app shows at its start, in one call."""

import orjson
from django.http import HttpResponse
from rest_framework.request import Request

from accounts import present as accounts
from accounts import store
from accounts.api.app import AppInfo, app_info
from accounts.api.base import PlayerView
from accounts.api.shapes import Me, Player
from accounts.models import FriendState
from accounts.notices import inbox
from accounts.services import profile
from accounts.services.auth.devices import Caller
from common.api.fields import Integer, Shape
from common.api.parsing import Json
from common.api.routes import route
from common.api.schema import operation
from common.api.views import answer, unless_known
from games.api.shapes import Match
from games.contests.present import show_daily
from games.contests.shapes import Daily
from games.engine.state import UNFINISHED
from games.services import present, queries
from games.store import lookups, standings

LISTED = 20


class RatedPlayer(Player):
    """A player, with their rating."""

    rating = Integer(
        allow_null=True, help_text="The player's skill rating. Null until they have finished a rated match."
    )


class HomeCounts(Shape):
    """Totals for badges. They also count what does not fit in the lists."""

    matches = Integer(help_text="The caller's unfinished matches, not counting contest boards.")
    challenges = Integer(help_text="The challenges and rematch offers that wait for the caller's answer.")
    friend_requests = Integer(help_text="The friend requests that wait for the caller's answer.")
    unread = Integer(help_text="The unread notices in the caller's inbox.")


class Home(Shape):
    app = AppInfo()
    me = Me()
    daily = Daily()
    matches = Match(
        many=True,
        help_text="Up to 20 of the caller's unfinished matches, without contest boards. Matches that wait for the "
        "caller's move come first.",
    )
    challenges = Match(many=True, help_text="The first 20 matches of `GET /me/challenges`.")
    players = RatedPlayer(
        many=True,
        help_text="The other players who are seated in `matches` and `challenges`. Deleted players are left out.",
    )
    counts = HomeCounts()


class HomeView(PlayerView):
    @operation("getHome", "All that an app shows at its start", tag="app", answers=Home, conditional=True)
    def get(self, request: Request) -> HttpResponse:
        """Returns everything for an app's first screen in one call: the answers of `GET /app`, `GET /me` and `GET
        /daily`, and the caller's matches and challenges.

        To poll, send the last answer's `ETag` as `If-None-Match`. The answer is 304 if nothing but `app.now` has
        changed.
        """
        home = _home_of(self.signed_in())
        timeless = orjson.dumps(home | {"app": home["app"] | {"now": None}})
        # A cache would answer with an old `now`, and keep the player's address on a shared computer.
        return unless_known(request, answer(home), timeless, "no-store")


def _home_of(caller: Caller) -> Json:
    me = caller.player
    unfinished = [match for match in queries.unfinished(me) if not match.contest and match.status in UNFINISHED]
    matches = sorted(unfinished, key=lambda match: not match.waits_for(me))[:LISTED]
    challenges = queries.still_awaiting(me, held := lookups.awaiting(me, LISTED))
    shown = present.show_many(matches + challenges)
    others = standings.with_ratings({player for match in matches + challenges for player in match.players} - {me})
    return {
        "app": app_info(),
        "me": accounts.private(profile.player_of(caller)),
        "daily": show_daily(None, me),
        "matches": shown[: len(matches)],
        "challenges": shown[len(matches) :],
        "players": [player._asdict() | {"rating": rating} for _, (player, rating) in sorted(others.items())],
        "counts": {
            "matches": len(unfinished),
            "challenges": len(challenges) if len(held) < LISTED else lookups.count_awaiting(me),
            "friend_requests": store.count_friendships(me, FriendState.RECEIVED),
            "unread": inbox.unread(me),
        },
    }


urlpatterns = [route("me/home", HomeView)]

"""The routes that list, make and read matches."""

from django.http import HttpResponse
from rest_framework.permissions import IsAuthenticatedOrReadOnly
from rest_framework.request import Request

from accounts.api.base import PlayerView, PublicView
from common.api.paging import PageQuery, newest_first, next_url
from common.api.schema import operation, page_of
from common.api.views import answer, unless_known
from games.api import bodies, shapes
from games.api.commands import CommandView, command_operation
from games.services import present, queries
from games.services.lobby import seating
from games.services.play import reactions

TAG = "matches"


class MatchesView(CommandView):
    permission_classes = [IsAuthenticatedOrReadOnly]

    @operation(
        "listPublicMatches",
        "Public matches, newest first",
        tag=TAG,
        parameters=[bodies.MatchListQuery],
        answers=page_of(shapes.Match),
    )
    def get(self, request: Request) -> HttpResponse:
        """With a token, the waiting matches that a block keeps me from joining are left out."""
        query = self.read_query(bodies.MatchListQuery)
        rows = queries.public(query.get("status"), self.viewer)
        return answer(newest_first(request, query, rows, lambda page: present.show_many(queries.matches_of(page))))

    @command_operation("createMatch", "Make a match", bodies.NewMatch, status=201)
    def post(self, request: Request) -> HttpResponse:
        """`{}` is a solo match. A match with no open seat starts at once; otherwise, when the last seat is taken."""
        return self.run(seating.create, body=bodies.NewMatch, status=201)


class MyMatchesView(PlayerView):
    @operation(
        "listMyMatches",
        "Matches that I host or sit in, newest first",
        tag=TAG,
        parameters=[bodies.MyMatchesQuery],
        answers=page_of(shapes.Match),
    )
    def get(self, request: Request) -> HttpResponse:
        player, query = self.signed_in().player, self.read_query(bodies.MyMatchesQuery)
        ended = "order" in query
        mine = queries.my_matches(player, query.get("status"), query.get("with"), my_turn="turn" in query, ended=ended)
        page = newest_first(
            request,
            query,
            mine if query["boards"] else queries.without_boards(mine),
            lambda rows: present.show_many(queries.matches_of([row.match for row in rows])),
            time="ended_at" if ended else "created_at",
            tiebreak="match_id",
        )
        return answer(page)


class ChallengesView(PlayerView):
    @operation(
        "listChallenges",
        "Waiting matches that hold a seat for me, newest first",
        tag=TAG,
        parameters=[PageQuery],
        answers=page_of(shapes.Match),
    )
    def get(self, request: Request) -> HttpResponse:
        """Rematch offers too. Answer one with `join` or `decline`."""
        player, query = self.signed_in().player, self.read_query(PageQuery)
        rows = queries.awaiting(player)
        return answer(
            newest_first(request, query, rows, lambda page: present.show_many(queries.still_awaiting(player, page)))
        )


class MatchView(PublicView):
    @operation("getMatch", "A match", tag=TAG, parameters=[bodies.MatchQuery], answers=shapes.Match, conditional=True)
    def get(self, request: Request, id: str) -> HttpResponse:
        """To poll, send the last answer's `ETag` as `If-None-Match`."""
        query = self.read_query(bodies.MatchQuery)
        match = queries.visible(self.viewer, id)
        response = answer(queries.as_of(match, query.get("at", match.version)))
        # Not the version: a name can change without an event.
        return unless_known(request, response, response.content, "private, no-cache")


class EventsView(PublicView):
    @operation(
        "listEvents",
        "A match's events, oldest first",
        tag=TAG,
        parameters=[bodies.EventsQuery],
        answers=shapes.EventPage,
    )
    def get(self, request: Request, id: str) -> HttpResponse:
        query = self.read_query(bodies.EventsQuery)
        match = queries.visible(self.viewer, id)
        entries = queries.history(match, query["after"], query["limit"])
        following = next_url(request, after=entries[-1].seq) if entries and entries[-1].seq < match.version else None
        return answer({"results": [entry.as_json() for entry in entries], "next": following})


class RecordView(PublicView):
    @operation("getRecord", "A match with all its events", tag=TAG, answers=shapes.MatchRecord)
    def get(self, request: Request, id: str) -> HttpResponse:
        """Save it, and `shutthebox verify FILE` checks its rules and dice without a server."""
        return answer(queries.record(queries.visible(self.viewer, id)))


class ReactView(PlayerView):
    @operation(
        "react", "Show a reaction to everyone at the table", tag=TAG, body=bodies.Reaction, status=204, errors=[409]
    )
    def post(self, request: Request, id: str) -> HttpResponse:
        """For a seated player, up to a minute after the end, and once in 2 s. The match's sockets get a `reaction`."""
        reactions.react(self.signed_in().player, id, **self.read_body(bodies.Reaction))
        return answer(status=204)


class InviteView(PlayerView):
    @operation("getInvite", "A waiting match's invite", tag=TAG, answers=shapes.Invite, errors=[409])
    def get(self, request: Request, id: str) -> HttpResponse:
        return answer(queries.invite(self.signed_in().player, id))


class InvitedMatchView(PublicView):
    @operation("getInvitedMatch", "The waiting match that a code leads to", tag=TAG, answers=shapes.Match)
    def get(self, request: Request, code: str) -> HttpResponse:
        """Once it no longer waits, this is 404. The problem then has `match`, if the caller may see that match."""
        return answer(present.show(queries.invited_to(code, self.viewer)))

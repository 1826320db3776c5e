"""The routes that list, make and read matches."""

from django.http import HttpResponse
from rest_framework.permissions import IsAuthenticatedOrReadOnly
from rest_framework.request import Request

from accounts.api.base import PlayerView, PublicView
from common.api.paging import PageQuery, newest_first, next_url
from common.api.schema import SOME_ID, operation, page_of
from common.api.views import answer, unless_known
from games.api import bodies, shapes
from games.api.commands import CODE_PARAMETER, CommandView, command_operation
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
        """Lists public matches. Use `status=waiting` for matches to join, and `status=playing` for matches to watch.
        Waiting matches are left out if they are quick matches, or if all their open seats are held. If you send a
        token, so are those that a block keeps the caller from joining.
        """
        query = self.read_query(bodies.MatchListQuery)
        rows = queries.public(query.get("status"), self.viewer)
        return answer(newest_first(request, query, rows, lambda page: present.show_many(queries.matches_of(page))))

    @command_operation(
        "createMatch",
        "Make a match",
        bodies.NewMatch,
        status=201,
        examples={
            "Against the bot": {"seats": [{"kind": "me"}, {"kind": "bot", "level": "easy"}]},
            "Solo": {},
            "Two people on one device": {"seats": [{"kind": "me"}, {"kind": "local", "name": "Caio"}]},
            "Open to anyone, with twelve tiles": {
                "seats": [{"kind": "me"}, {"kind": "open"}],
                "visibility": "public",
                "rules": {"tiles": 12, "wins_needed": 2},
                "clock_seconds": 30,
            },
            "Challenge a player": {
                "seats": [{"kind": "me"}, {"kind": "open", "for": SOME_ID}],
                "visibility": "private",
            },
        },
    )
    def post(self, request: Request) -> HttpResponse:
        """Creates a match, with the caller as its host. A match with no `open` seat starts at once. Any other match
        waits until its last seat is taken: get a code to share from `GET /matches/{id}/invite`.

        Errors: 429 `rate_limited` if the caller has 100 unfinished matches. For a challenge, 403 `not_invited` if that
        player cannot be challenged by the caller, and 409 `already_challenged` if the caller's last challenge to them
        is still waiting.
        """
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
        """Lists the caller's matches, both unfinished and ended. The filters can be combined. Challenges that the
        caller has not yet accepted are in `GET /me/challenges`.
        """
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
        """Lists the challenges and rematch offers that wait for the caller's answer. Accept one with `POST
        /matches/{id}/join`, or decline it with `POST /matches/{id}/decline`.
        """
        player, query = self.signed_in().player, self.read_query(PageQuery)
        rows = queries.awaiting(player)
        return answer(
            newest_first(request, query, rows, lambda page: present.show_many(queries.still_awaiting(player, page)))
        )


class MatchView(PublicView):
    @operation("getMatch", "A match", tag=TAG, parameters=[bodies.MatchQuery], answers=shapes.Match, conditional=True)
    def get(self, request: Request, id: str) -> HttpResponse:
        """Returns the match's current state. A private match is 404 unless the caller is its host, has a seat or is
        challenged to it. Other matches need no token.

        To follow a match live, open the socket `/ws/v1/matches/{id}`. To poll instead, send the last answer's `ETag` as
        `If-None-Match`.
        """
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
        """Lists what has happened in the match: each roll, shut and so on. Use it to show a history, or send `after` to
        catch up on the events that you missed. Anyone who may see the match can call it.
        """
        query = self.read_query(bodies.EventsQuery)
        match = queries.visible(self.viewer, id)
        entries = queries.history(match, query["after"], query["limit"])
        following = next_url(request, after=entries[-1].seq) if entries and entries[-1].seq < match.version else None
        return answer({"results": [entry.as_json() for entry in entries], "next": following})


class RecordView(PublicView):
    @operation("getRecord", "A match with all its events", tag=TAG, answers=shapes.MatchRecord)
    def get(self, request: Request, id: str) -> HttpResponse:
        """Returns the match and all its events in one answer. Anyone who may see the match can call it. Save the answer
        of an ended match to a file, and `shutthebox verify FILE` checks its moves and dice without a server.
        """
        return answer(queries.record(queries.visible(self.viewer, id)))


class ReactView(PlayerView):
    @operation(
        "react",
        "Show a reaction to everyone at the table",
        tag=TAG,
        body=bodies.Reaction,
        status=204,
        errors=[409],
        examples={"Good luck": {"reaction": "good_luck"}},
    )
    def post(self, request: Request, id: str) -> HttpResponse:
        """Sends a `reaction` frame to every socket that is open on the match. Reactions are not stored. A player in the
        match can send one every 2 seconds, until a minute after the match ends.

        Errors: 403 `not_seated`; 409 `match_over`; 429 `rate_limited`.
        """
        reactions.react(self.signed_in().player, id, **self.read_body(bodies.Reaction))
        return answer(status=204)


class InviteView(PlayerView):
    @operation("getInvite", "A waiting match's invite", tag=TAG, answers=shapes.Invite, errors=[409])
    def get(self, request: Request, id: str) -> HttpResponse:
        """Returns the code and the link with which others can join a waiting match. The host and seated players can
        call it.

        Errors: 403 `not_seated`; 403 `not_invited` for a quick match; 409 `already_started` or `match_over`.
        """
        return answer(queries.invite(self.signed_in().player, id))


class InvitedMatchView(PublicView):
    @operation(
        "getInvitedMatch",
        "The waiting match that a code leads to",
        tag=TAG,
        parameters=[CODE_PARAMETER],
        answers=shapes.Match,
    )
    def get(self, request: Request, code: str) -> HttpResponse:
        """Shows the match behind an invite code without joining it, even if the match is private. It needs no token.

        The answer is 404 if the code is unknown, or if the match has started or ended. In the second case the error has
        the match's id in `match`, if the caller may watch it.
        """
        return answer(present.show(queries.invited_to(code, self.viewer)))

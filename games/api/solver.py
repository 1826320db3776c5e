"""The solver, hints and analysis."""

from typing import Any

from django.http import HttpResponse
from rest_framework.request import Request

from accounts.api.base import PlayerView, PublicView
from common import ids
from common.api.fields import Shape
from common.api.paging import FLOAT, cut_page, read_cursor
from common.api.schema import operation, page_of
from common.api.views import answer
from games.api.solver_shapes import Advice, Analysis, GoalQuery, Mistake, MistakesQuery, SolveQuery
from games.services import queries
from games.services.play import mistakes, solving

TAG = "solver"


def _about_a_match(name: str, summary: str, answers: type[Shape]) -> Any:
    return operation(name, summary, tag=TAG, parameters=[GoalQuery], answers=answers, errors=[409])


class SolveView(PublicView):
    @operation("solve", "The best play in any position", tag=TAG, parameters=[SolveQuery], answers=Advice)
    def get(self, request: Request) -> HttpResponse:
        """Ranks every legal move in a position that you describe. It needs no match and no token. For example,
        `?open=1,2,4,6&total=6` asks which tiles to shut after rolling 6.
        """
        return answer(solving.solve(**self.read_query(SolveQuery)))


class HintView(PublicView):
    @_about_a_match("getHint", "The best play for the current turn", Advice)
    def get(self, request: Request, id: str) -> HttpResponse:
        """Ranks every legal move for the seat whose turn it is. Anyone who may see the match can call it.

        Errors: 403 `hints_off` for a rated match or a contest board; 409 `not_started` or `match_over`.
        """
        goal = self.read_query(GoalQuery).get("goal")
        return answer(solving.hint(queries.visible(self.viewer, id), goal))


class AnalysisView(PublicView):
    @_about_a_match("getAnalysis", "How much of a finished match was luck", Analysis)
    def get(self, request: Request, id: str) -> HttpResponse:
        """Compares each turn with best play, and splits the difference into luck and mistakes. Anyone who may see the
        match can call it.

        Errors: 409 `not_finished` if the match is unfinished or was cancelled.
        """
        goal = self.read_query(GoalQuery).get("goal")
        return answer(solving.analyse(queries.visible(self.viewer, id), goal))


class MistakesView(PlayerView):
    @operation(
        "listMyMistakes", "My costliest decisions", tag=TAG, parameters=[MistakesQuery], answers=page_of(Mistake)
    )
    def get(self, request: Request) -> HttpResponse:
        """Lists the caller's recent mistakes, the worst first. Each comes with its position, so your app can offer it
        as a puzzle.
        """
        player, query = self.signed_in().player, self.read_query(MistakesQuery)
        found = mistakes.of(player, query["goal"])
        if "cursor" in query:
            change, match, seq = read_cursor(query["cursor"], FLOAT, ids.PATTERN, "[0-9]{1,9}")
            found = [one for one in found if one.place > (float(change), match, int(seq))]
        page, following = cut_page(request, found, query["limit"], lambda one: one.place)
        return answer({"results": [one.as_json() for one in page], "next": following})

"""What a staff member who plays in contests could gain by acting on a contest, a board or a player."""

from datetime import timedelta

from django.utils.translation import gettext

from accounts.models import Player
from common import times
from games.contests.models import Board, Contest, Entrant
from games.contests.standings import ranks_of
from games.models import Match

# A ban also takes a player out of the standings of contests that have ended.
RECENTLY = timedelta(weeks=1)


def over_a_contest(user: Player, contest: Contest) -> str | None:
    if contest.host_id == user.id:
        return gettext("You host this contest.")
    return gettext("You play in this contest.") if contest.entrants.filter(player=user).exists() else None


def over_a_board(user: Player, match: Match) -> str | None:
    board = Board.objects.filter(match_id=match.id).select_related("contest").first()
    return over_a_contest(user, board.contest) if board else None


def over_a_rival(user: Player, player: Player) -> str | None:
    recent = Contest.objects.filter(cancelled_at=None, ends_at__gt=times.now() - RECENTLY)
    mine = Entrant.objects.filter(player=user).values("contest_id")
    shared = [*recent.filter(id__in=mine, entrants__player=player)]
    if not all(contest.is_over for contest in shared):
        return gettext("You play against them in a contest that has not ended.")
    won = [contest for contest, rank in ranks_of(str(player.id), [str(one.id) for one in shared]).items() if rank == 1]
    if any(rank <= 2 for rank in ranks_of(str(user.id), won).values()):
        return gettext("They have just won a contest in which you came first or second.")
    return None

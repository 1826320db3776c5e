"""Give a player their next board."""

from accounts import store as accounts
from common.db import sql
from common.errors import Problem, Unauthenticated, Unavailable, gettext_noop
from common.times import stamp
from games.contests import hosting, store
from games.contests.models import Contest
from games.engine import lobby
from games.engine.events import ContestBoard
from games.services import commands, present
from games.services.commands import Sender, command_named
from games.services.updates import Outcome
from games.store import log


class ContestDone(Problem):
    status, code = 409, "contest_done"
    title = gettext_noop("Contest done")
    detail = gettext_noop("You have played every board of this contest.")


@command_named("play_contest")
def play(sender: Sender, contest_id: str) -> Outcome:
    _check_open(contest := hosting.find(contest_id))
    if contest.closed_at:
        # A clock that was ahead closed it early, so it must be closed again at its end.
        Contest.objects.filter(id=contest.id).update(closed_at=None, told_until=None)
    with sql.transaction():
        # Their devices take turns at this lock, and so does the start of a merge.
        if not accounts.lock([sender.player]):
            raise Unauthenticated
        if store.has_a_board_on_its_way(contest.id, sender.player):
            raise Unavailable(gettext_noop("Your guest's matches are still being moved. Try again in a moment."))
        last = next(reversed(store.boards([contest_id], [sender.player])), None)
        if last and last.status == "playing" and (match := log.load(str(last.match_id)).match).status == "playing":
            return Outcome.of(match, present.show(match))
        if (number := last.number + 1 if last else 1) > contest.boards:
            raise ContestDone
        setup = lobby.board_of(ContestBoard(contest_id, number, contest.ends_at), contest.rules, sender.player)
        return commands.create(setup, sender, secret=bytes.fromhex(contest.secrets[number - 1]))


def _check_open(contest: Contest) -> None:
    if contest.status == "upcoming":
        raise hosting.ContestClosed(gettext_noop("The contest starts at %(time)s."), time=stamp(contest.starts_at))
    if contest.status != "open":
        raise hosting.ContestClosed

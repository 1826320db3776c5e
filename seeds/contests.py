"""A week of daily contests, and a tournament."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from itertools import count

from common import times
from games.contests import daily, hosting, playing
from games.contests.models import Contest
from games.engine.state import Match
from games.services.commands import Sender

DAYS = 7
MORNING = timedelta(hours=9)


def fill(players: list[Sender], play_out: Callable[[Match], None]) -> None:
    """The first player has a streak. Each day one of the others plays a board too."""

    def play(player: Sender, contest: Contest, boards: int) -> None:
        # A daily contest that was made already may be shut.
        if contest.status == "open":
            for _ in range(boards):
                play_out(playing.play(player, str(contest.id)).match)

    regular, *others = players
    now = times.now()
    moment = now - timedelta(days=DAYS - 1)
    for day in count():
        with _at(moment):
            contest = daily.today()
            play(regular, contest, daily.BOARDS)
            play(others[day % len(others)], contest, 1)
        if contest.ends_at > now:
            break
        moment = min(contest.ends_at + MORNING, now)
    tournament = hosting.host(others[0], name="Friday night", boards=2)
    for player in others[:3]:
        play(player, tournament, 2)


@contextmanager
def _at(moment: datetime) -> Iterator[None]:
    """The services know only the present. Nothing else runs in this process while it seeds."""
    present, times.now = times.now, lambda: moment
    try:
        yield
    finally:
        times.now = present

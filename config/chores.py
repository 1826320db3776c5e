"""Work that nobody waits for. Every server does it, and none of it minds being done twice."""

from collections.abc import Callable
from functools import partial, update_wrapper

from accounts.notices import inbox
from accounts.notices.push import delivering
from accounts.services import catch_up, erasure
from accounts.services.social import friends
from common.runtime import lanes, tasks
from games.activity import counting
from games.contests import closing
from games.services.account import absences, deletion, handover
from games.services.notices import reminders
from games.store import endings, rerating, standings


def rerate() -> None:
    """For a short while, so that the other chores get their turn."""
    rerating.carry_on(seconds=5)


# The seconds between runs.
SCHEDULE: dict[Callable[[], None], int] = {
    deletion.finish_deletions: 60,
    handover.finish_merges: 5,
    absences.finish_bans: 5,
    absences.free_held_seats: 60,
    absences.catch_up_with_offers: 2,
    rerate: 1,
    closing.carry_on: 1,
    standings.refresh: 5,
    endings.fill_in: 2,
    catch_up.everyone: 10,
    reminders.warn_of_low_clocks: 10,
    counting.carry_on: 2,
    inbox.drop_old: 60,
    delivering.drop_old: 600,
    catch_up.finish_erasures: 600,
    friends.end_across_blocks: 600,
    deletion.remove_idle_guests: 3600,
    erasure.drop_expired_tokens: 3600,
}


def start() -> None:
    # Each has a loop of its own, so that one which fails skips no other.
    for chore, seconds in SCHEDULE.items():
        tasks.every(seconds, update_wrapper(partial(lanes.run, chore, lane=lanes.BACKGROUND), chore))

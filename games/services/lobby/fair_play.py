"""Which quick matches count for ratings."""

from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import datetime
from itertools import combinations

from games.store import quick_queue

# Two friends should not be able to farm a rating from each other.
MOST_TOGETHER_IN_A_DAY = 3


def may_be_rated(players: Collection[str], now: datetime) -> bool:
    today = quick_queue.rated_since([*players], now.replace(hour=0, minute=0, second=0, microsecond=0))
    if len({player for player, _ in today}) < len(players):
        return False
    tables = defaultdict(list)
    for player, match_id in today:
        if match_id:
            tables[match_id].append(str(player))
    meetings = Counter(pair for table in tables.values() for pair in combinations(sorted(table), 2))
    return max(meetings.values(), default=0) < MOST_TOGETHER_IN_A_DAY

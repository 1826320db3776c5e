"""What follows from a match's events. The path of a move, `verify` and `rebuild` all go through this one list."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from common.db.sql import Row
from games.engine.draft import Draft
from games.engine.events import Entry
from games.engine.state import Match
from games.store.checks import Totals

# Runs in the transaction that appends the events.
Write = Callable[[], None]


class Finding(NamedTuple):
    kind: str  # Match or Player
    id: str
    fault: str | None


class Projection:
    """Override what applies. Rows that are only sent on, and cannot be made again, need `follow` alone."""

    # The tables whose rows each follow from one match, with the column that names it.
    tables: Mapping[Any, str] = {}

    def follow(self, before: Match, draft: Draft, cause: str | None) -> Write | None:
        """What to store with a change that the player `cause` made. Most moves need nothing, and are quicker for it.

        This holds no lock, so slow work belongs here. It must store nothing: the change may yet be decided again.
        """
        return None

    def rows(self, match: Match, entries: Sequence[Entry]) -> Mapping[Any, Sequence[Row]]:
        """The rows that a match's whole log gives, for each of `tables`."""
        return {}

    def check(self, match_ids: Collection[str]) -> Iterable[tuple[str, str]]:
        """For matches whose rows agree with their logs: each that is wrong by what lies outside its log, and why."""
        return ()

    def totals(self, match_id: str | None) -> Iterable[Totals]:
        """The rows that follow from many matches: those of one match's players, or else everyone's."""
        return ()

    def check_totals(self, match_id: str | None = None) -> Iterable[Finding]:
        """Find what is wrong with `totals`."""
        return (
            Finding("Player", str(one), fault) for totals in self.totals(match_id) for one, fault in totals.faults()
        )

    def rebuild_totals(self) -> None:
        """Make `totals` again, once each match's own rows are right."""
        for totals in self.totals(None):
            totals.rebuild()


# In the order of their writes, and so of their locks.
registered: list[Projection] = []


def register(*projections: Projection) -> None:
    """For an app's `ready`, which Django may call more than once."""
    known = {type(projection) for projection in registered}
    registered.extend(projection for projection in projections if type(projection) not in known)


def follow(before: Match, draft: Draft, cause: str | None) -> list[Write]:
    return [write for projection in registered if (write := projection.follow(before, draft, cause))]


def tables() -> dict[Any, str]:
    return {model: column for projection in registered for model, column in projection.tables.items()}


def rows(match: Match, entries: Sequence[Entry]) -> dict[Any, Sequence[Row]]:
    return {model: found for projection in registered for model, found in projection.rows(match, entries).items()}

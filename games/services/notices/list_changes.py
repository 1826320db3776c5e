"""What a change to a match does to other lists: the challenges of the invited, and what friends see of its players."""

from functools import partial

from accounts.services import changes
from games.engine.draft import Draft
from games.engine.state import Match
from games.store.projections import Projection, Write


class ListChanges(Projection):
    def follow(self, before: Match, draft: Draft, cause: str | None) -> Write | None:
        awaited = invited(before) | invited(draft.match)
        came_or_went = _playing_in_public(before) ^ _playing_in_public(draft.match)
        return partial(_note, awaited, came_or_went) if awaited or came_or_went else None


def invited(match: Match) -> set[str]:
    return set(match.awaited if match.status == "waiting" else ())


def _playing_in_public(match: Match) -> set[str]:
    seats = match.seats if match.visibility == "public" and match.status == "playing" else ()
    return {seat.player for seat in seats if seat.player and not seat.resigned}


def _note(awaited: set[str], came_or_went: set[str]) -> None:
    changes.note("challenges", awaited)
    changes.note_activity(came_or_went)

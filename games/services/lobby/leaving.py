"""Take a player out of a match: from a seat, from a seat that is held for them, or from play."""

from collections.abc import Callable, Sequence
from uuid import UUID

from common.runtime.jobs.kinds import Steps, each
from games import models
from games.engine import decide, lobby
from games.engine.draft import Draft
from games.engine.state import UNFINISHED
from games.services import commands, queries
from games.services.commands import Sender


def leave(draft: Draft, player: str) -> None:
    """Leave a waiting match. A player whose seat is held declines it."""
    match = draft.match
    if player in match.awaited:
        return draft.add(lobby.decline(match, player, draft.secret))
    is_last = match.status == "waiting" and match.players == [player] and match.host not in (None, player)
    draft.add(lobby.leave(match, player, draft.secret, is_rematch=is_last and queries.is_rematch(match.id)))


def quit_lobby(draft: Draft, player: str) -> None:
    if draft.match.status == "waiting" and player in draft.match.members:
        leave(draft, player)
    # A seat that was held for them is held again once they leave it.
    if draft.match.status == "waiting" and player in draft.match.awaited:
        leave(draft, player)


def quit_match(draft: Draft, player: str) -> None:
    quit_lobby(draft, player)
    if draft.match.status == "playing" and draft.match.moved_by(player) and not draft.match.is_closed(draft.at):
        draft.add(decide.resign(draft.match, player))


def quit_matches(player: str) -> Steps:
    """Leave or resign every unfinished match, for a job."""
    return _in_each(player, UNFINISHED, quit_match)


def quit_lobbies(player: str) -> Steps:
    return _in_each(player, ["waiting"], quit_lobby)


def _in_each(player: str, statuses: Sequence[str], step: Callable[[Draft, str], None]) -> Steps:
    # Held seats are read first, so that one which is taken meanwhile is found among the rest.
    found = [*models.HeldSeat.objects.filter(player=UUID(player)).values_list("match_id", flat=True)]
    found += models.Participant.objects.filter(player=UUID(player), status__in=statuses).values_list(
        "match_id", flat=True
    )

    def change(match_id: UUID) -> None:
        commands.change(str(match_id), lambda draft: step(draft, player), Sender(player))

    return each(found, change)

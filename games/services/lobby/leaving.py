"""Take a player out of a match: from a seat, from a seat that is held for them, or from play."""

from collections.abc import Callable, Iterable

from games.engine import decide, lobby
from games.engine.draft import Draft
from games.engine.state import Match
from games.services import commands, queries
from games.services.commands import Sender
from games.store import held_seats, log, quick_queue

# An offer with a shorter clock cannot wait while its maker plays another match.
SHORT_CLOCK = 5 * 60
Step = Callable[[Draft, str], None]


def leave(draft: Draft, player: str) -> None:
    """Leave a waiting match. A player whose seat is held declines it."""
    match = draft.match
    if player in match.awaited:
        return draft.add(lobby.decline(match, player, draft.secret))
    is_last = match.status == "waiting" and match.players == [player] and match.host not in (None, player)
    draft.add(lobby.leave(match, player, draft.secret, is_rematch=is_last and held_seats.is_rematch(match)))


def decline_if_held(draft: Draft, player: str) -> None:
    if draft.match.status == "waiting" and player in draft.match.awaited:
        draft.add(lobby.decline(draft.match, player, draft.secret))


def quit_lobby(draft: Draft, player: str) -> None:
    if draft.match.status == "waiting" and player in draft.match.members:
        leave(draft, player)
    decline_if_held(draft, player)


def quit_match(draft: Draft, player: str) -> None:
    quit_lobby(draft, player)
    if draft.match.status == "playing" and draft.match.moved_by(player) and not draft.match.is_closed(draft.at):
        draft.add(decide.resign(draft.match, player))


def quit_all(player: str, step: Step = quit_match) -> None:
    """Each match in a transaction of its own. A call that is cut off can be made again."""
    # Held seats are read first, so that one which is taken meanwhile is found among the rest.
    _in_each(queries.challenges(player) + queries.unfinished(player), player, step)


def withdraw_hurried_offers(player: str) -> None:
    """The challenges and rematches that wait for others' answers, and would then start a short clock for the player."""

    def withdraw(draft: Draft, player: str) -> None:
        match = draft.match
        if match.status == "waiting" and match.awaited and player not in match.awaited and match.moved_by(player):
            leave(draft, player)

    if versions := quick_queue.hurried_lobbies(player, SHORT_CLOCK):
        _in_each([stored.match for stored in log.load_many(versions) if stored.match.awaited], player, withdraw)


def _in_each(matches: Iterable[Match], player: str, step: Step) -> None:
    for match in matches:
        commands.change(match.id, lambda draft: step(draft, player), Sender(player))

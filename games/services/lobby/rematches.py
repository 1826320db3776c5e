"""Play the same people again."""

from contextlib import suppress
from uuid import UUID

from accounts.models import ERASED_NAME, Player
from accounts.services.social import blocks
from common.db import sql
from common.errors import gettext_noop
from common.runtime.jobs.kinds import Steps, job
from games import models
from games.engine import decide, lobby, refusals
from games.engine.draft import Draft
from games.engine.events import RematchCreated
from games.engine.state import Match
from games.services import commands, queries
from games.services.commands import Sender, command_named
from games.services.lobby import challenges, seating
from games.services.updates import Outcome
from games.store import details, log


class _Superseded(Exception):
    """The rematch has been made or cancelled, or a player merged, since it was looked for."""


@command_named("rematch")
def rematch(sender: Sender, match_id: str) -> Outcome:
    while True:
        played = queries.visible(sender.player, match_id)
        if sender.player not in played.members:
            raise refusals.NotSeated
        if played.contest:
            raise refusals.NotInvited(gettext_noop("A contest's board has no rematch."))
        decide.check_finished(played)
        with suppress(_Superseded):
            if played.rematch and log.load(played.rematch).match.status != "cancelled":
                return _accept(sender, played, played.rematch)
            return _offer(sender, played)


def _accept(sender: Sender, played: Match, rematch_id: str) -> Outcome:
    def sit(draft: Draft) -> None:
        if draft.match.status == "cancelled":
            raise _Superseded
        if played.seat_of(sender.player):
            seating.take_seat(draft, sender.player, invited=True)
        if not draft.match.visible_to(sender.player):
            raise refusals.NotInvited

    return commands.change(rematch_id, sit, sender)


def _offer(sender: Sender, played: Match) -> Outcome:
    seating.check_welcome(sender.player, played.members)
    here = {str(player.id) for player in Player.objects.filter(id__in=played.members) if not player.is_banned}
    for blocker, blocked in blocks.between(here):
        if {blocker, blocked} <= here:
            here.remove(blocks.who_gives_way(blocker, blocked, played.host))
    setup = lobby.rematch_of(played, sender.player, gone=played.members - here)
    known = details.of(played).names
    local_names = {
        number: known.get(str(seat.number), ERASED_NAME)
        for number, seat in enumerate(played.moved_on)
        if setup.seats[number].kind == "local"
    }

    def link(rematch_id: str) -> None:
        def unless_superseded(draft: Draft) -> None:
            if (draft.match.rematch, draft.match.members) != (played.rematch, played.members):
                raise _Superseded
            draft.add([RematchCreated(rematch_id)])

        commands.change(played.id, unless_superseded, Sender(sender.player))
        sql.insert(models.Rematch, [{"match_id": UUID(rematch_id), "follows_id": UUID(played.id)}])
        challenges.notify(sender.player, setup.held, rematch_id, "rematch")

    return commands.create(setup, sender, local_names=local_names, in_transaction=link)


@job("empty_rematch")
def cancel_if_empty(match_id: str) -> Steps:
    """A database of format 1 may hold an offer that its last player has left. Migrating queues this for each."""

    def cancel(draft: Draft) -> None:
        if draft.match.status == "waiting" and not draft.match.players:
            draft.add(decide.cancel(draft.match, draft.secret, "left"))

    commands.change(match_id, cancel)
    yield

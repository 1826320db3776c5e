"""Reactions: a few fixed phrases that a player shows to everyone at the table. They are never stored."""

from datetime import timedelta

from accounts.services.social import blocks
from common import limits, times
from common.runtime.bus import bus
from games.engine import refusals
from games.services import queries

AFTER_THE_END = timedelta(minutes=1)
# Its messages are a match's id, a seat and a reaction.
TOPIC = "reactions"


def react(player: str, match_id: str, reaction: str) -> None:
    """One that a block stops is answered like any other, so that the block is not given away."""
    match = queries.visible(player, match_id)
    if not (seats := match.moved_by(player)):
        raise refusals.NotSeated
    if match.ended_at and times.now() > match.ended_at + AFTER_THE_END:
        raise refusals.MatchOver(match)
    limits.REACTIONS.hit(player)
    if not blocks.keeps_apart(player, match.members - {player}):
        own = match.seat_of(player)
        bus.publish(TOPIC, f"{match.id} {own.number if own else seats[0]} {reaction}")

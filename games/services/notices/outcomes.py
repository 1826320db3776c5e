"""Keep the inbox true as a match goes on: say what became of a challenge, and that a result was voided."""

from functools import partial

from accounts.notices import inbox
from accounts.notices.models import InboxEntry
from games.engine.draft import Draft
from games.engine.events import MatchCancelled
from games.engine.state import Match
from games.services.notices.list_changes import invited
from games.store.projections import Projection, Write


class NoticeOutcomes(Projection):
    def follow(self, before: Match, draft: Draft, cause: str | None) -> Write | None:
        match = draft.match
        if match.status == "voided" and before.status != "voided":
            return partial(_resolve, match.id, "match_finished", dict.fromkeys(match.members, "voided"))
        if changed := invited(before) ^ invited(match):
            return partial(_resolve, match.id, "challenge", {one: _outcome(draft, one, cause) for one in changed})
        return None


def _outcome(draft: Draft, player: str, cause: str | None) -> str:
    """Of the challenge to a player. It stands again if they leave the seat that they took."""
    match, last = draft.match, draft.entries[-1].event
    if player in invited(match):
        return ""
    if match.seat_of(player):
        return "accepted"
    if player == cause:
        return "declined"
    if match.started_at:
        return "missed"
    reason = last.reason if isinstance(last, MatchCancelled) else None
    return "withdrawn" if reason == "left" else "expired" if reason == "abandoned" else "over"


def _resolve(match_id: str, type: str, outcomes: dict[str, str]) -> None:
    for player, outcome in sorted(outcomes.items()):
        entries = InboxEntry.objects.filter(recipient_id=player, match_id=match_id, type=type)
        inbox.resolve(entries, outcome, is_own_answer=outcome in ("accepted", "declined"))

"""What staff can do to a match. Both add events through the usual path, so watchers hear and statistics follow."""

from games.engine import decide
from games.services import commands
from games.services.updates import Outcome


def cancel(match_id: str) -> Outcome:
    return commands.change(match_id, lambda draft: draft.add(decide.cancel(draft.match, draft.secret, "staff")))


def void(match_id: str) -> Outcome:
    return commands.change(match_id, lambda draft: draft.add(decide.void(draft.match)))

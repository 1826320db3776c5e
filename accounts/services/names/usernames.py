"""No new username may be mistaken for one that is taken."""

from accounts.errors import UsernameTaken
from accounts.models import Player
from common.db import locks
from common.text import lookalikes
from common.text.folding import fold


def claim(player: Player, username: str) -> None:
    """In the transaction that saves the player. No constraint can do this, since old usernames may look alike."""
    locks.for_transaction("usernames")
    if is_taken(username):
        raise UsernameTaken
    player.username = username


def is_taken(username: str) -> bool:
    if Player.objects.filter(username_key=fold(username)).exists() or Player.objects.spelled(username).exists():
        return True
    # Unicode's table also pairs m with rn, and I with l. Among plain ASCII names that would refuse honest ones.
    alike = Player.objects.filter(username_look=lookalikes.look(username))
    return any(not f"{username}{other.username}".isascii() for other in alike)

"""Staff take an offensive name from a player."""

import re
import secrets

from django.db import transaction
from django.utils import translation

from accounts import signals
from accounts.models import Player
from accounts.services import changes
from accounts.services.auth.signin import plain_name
from accounts.services.names import removed_names
from common.text import lookalikes


@transaction.atomic
def rename(before: Player, name: str = "", offensive: str = "", username_too: bool = False) -> None:
    """Remove `offensive`, or else the whole of the present name. A `name` that was removed earlier is given back."""
    player = Player.objects.select_for_update(no_key=True).get(id=before.id)
    with changes.watching(player), translation.override(player.language):
        if name and (given_back := removed_names.allow(player, removed_names.forms_of(name))):
            removed = [offensive] if offensive else []
            _give_username_back(player, given_back)
        else:
            removed = [offensive] if offensive else _forms_to_remove(player, name)
        if name or not offensive or removed_names.holds(player.name, removed):
            player.name, player.chose_name = name or plain_name(player.is_guest), bool(name)
        # Once replaced, a username is one that we made up.
        username = None if player.former_username else player.username
        if username and (username_too or removed_names.holds(username, removed)):
            removed.append(username)
            player.former_username, player.username = lookalikes.spelling(username), f"player-{secrets.token_hex(5)}"
        removed_names.add(player, removed)
        player.save()
    if removed or player.name != before.name:
        signals.renamed.send(Player, player=str(player.id), username_too=player.username != before.username)


def _forms_to_remove(player: Player, new_name: str) -> list[str]:
    is_made_up = not player.chose_name and re.fullmatch(r"\w+ \d{4}", player.name)
    return [] if player.is_staff or is_made_up or new_name == player.name else removed_names.forms_of(player.name)


def _give_username_back(player: Player, given_back: list[str]) -> None:
    """Only a username that went because it held the name."""
    for old in [*given_back, *(player.removed_names or ())][::-1]:
        if lookalikes.spelling(old) == player.former_username and removed_names.holds(old, given_back):
            player.username, player.former_username = old, None
            removed_names.allow(player, [old])

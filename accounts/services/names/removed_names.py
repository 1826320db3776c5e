"""Names that staff have taken from a player. To that player alone, each is like a refused word."""

from collections.abc import Iterable, Mapping, Sequence

from django.utils.translation import gettext_noop

from accounts import store
from accounts.models import Player
from accounts.services.names import refused_words
from common.errors import Invalid
from common.text.folding import fold

MOST = 50
# A shorter one counts only as a whole word, or "Al" would refuse "Alice".
_SHORTEST_PART = 4


def holds(name: str, removed: Sequence[str] | None) -> bool:
    """Whether one of the `removed` names is in `name`, in any disguise."""
    removed = [*(removed or ())]
    parts = [one for one in removed if len(refused_words.key(one)) >= _SHORTEST_PART]
    return fold(name) in map(fold, removed) or refused_words.Keys.of(parts, removed).is_in(name)


def add(player: Player, names: Iterable[str]) -> None:
    """Any that staff have now given back, as the player's name, is allowed again."""
    kept = [one for one in dict.fromkeys([*(player.removed_names or ()), *names]) if not holds(player.name, [one])]
    player.removed_names = kept[-MOST:] or None


def check(player: Player | None, names: Mapping[str, str | None]) -> None:
    """`names` are by the field that each came in."""
    if player and player.removed_names:
        told = gettext_noop("The staff have removed this name from your account. Choose a different one.")
        chosen = {field: name for field, name in names.items() if name and name != player.name}
        if errors := {field: [told] for field, name in chosen.items() if holds(name, player.removed_names)}:
            raise Invalid(errors)


def check_for(player_id: str, names: Mapping[str, str | None]) -> None:
    if any(names.values()):
        check(store.player(player_id), names)

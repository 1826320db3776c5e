"""Names that staff have taken from a player. To that player alone, each is like a refused word."""

import re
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
_AROUND_THE_LETTERS = re.compile(r"^[\W\d_]+|[\W\d_]+$")


def holds(name: str, removed: Sequence[str] | None) -> bool:
    """Whether one of the `removed` names is in `name`, in any disguise."""
    removed = [*(removed or ())]
    parts = [one for one in removed if len(refused_words.key(one)) >= _SHORTEST_PART]
    return fold(name) in map(fold, removed) or refused_words.Keys.of(parts, removed).is_in(name)


def forms_of(name: str) -> list[str]:
    """What removing a name removes: "Toad 99" takes "Toad" with it."""
    bare = _AROUND_THE_LETTERS.sub("", name)
    return [name, bare] if len(bare) >= _SHORTEST_PART else [name]


def add(player: Player, names: Iterable[str]) -> None:
    player.removed_names = [*dict.fromkeys([*(player.removed_names or ()), *names])][-MOST:] or None


def allow(player: Player, names: Iterable[str]) -> list[str]:
    """Return those that had been removed."""
    keys, removed = {*map(fold, names)}, player.removed_names or []
    player.removed_names = [one for one in removed if fold(one) not in keys] or None
    return [one for one in removed if fold(one) in keys]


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

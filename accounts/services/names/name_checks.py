"""Check the names that players choose."""

from collections.abc import Callable, Mapping
from itertools import combinations

from django.utils.translation import gettext_noop

from accounts.models import Player
from accounts.services.names import impersonation, refused_words
from common.errors import Invalid
from common.text import lookalikes
from common.text.folding import plain_words


def check(names: Mapping[str, str | None], poses: Callable[[str], bool] | None = impersonation.as_a_person) -> None:
    """Refuse any that holds a refused word, or that `poses`. `names` are by the field that each came in."""
    if not (given := {field: name for field, name in names.items() if name}):
        return
    refused, errors = refused_words.keys(), {}
    for field, name in given.items():
        if any(_has_refused_word(reading, refused) for reading in _readings(name)):
            errors[field] = [gettext_noop("This name holds a word that is not allowed here.")]
        elif poses and poses(name):
            errors[field] = [gettext_noop("This name could be mistaken for the staff, Hops or a deleted player.")]
    if errors:
        raise Invalid(errors)


def check_changes(player: Player | None, **names: str | None) -> None:
    """A player may keep a name that would be refused today."""
    check({field: name for field, name in names.items() if name != getattr(player, field, None)})


def _readings(name: str) -> list[list[str]]:
    """Among Latin letters, one of another script is also read as the one that it looks like."""
    parts = plain_words(name)
    mixed = [word for word in parts if not word.isascii() and any(c.isascii() and c.isalpha() for c in word)]
    return [parts, *(plain_words(lookalikes.spelling(word)) for word in mixed)]


def _has_refused_word(parts: list[str], refused: refused_words.Keys) -> bool:
    # Whole words joined up catch "b.a.d", without finding a word that two innocent ones happen to span.
    runs = {"".join(parts[start:end]) for start, end in combinations(range(len(parts) + 1), 2)}
    pieces = {word[start:end] for word in parts for start, end in combinations(range(len(word) + 1), 2)}
    return not (refused.whole.isdisjoint(runs) and refused.anywhere.isdisjoint(runs | pieces))

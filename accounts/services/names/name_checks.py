"""Check the names that players choose."""

from collections.abc import Callable, Mapping

from django.utils.translation import gettext_noop

from accounts.models import Player
from accounts.services.names import impersonation, refused_words
from common.errors import Invalid


def check(names: Mapping[str, str | None], poses: Callable[[str], bool] | None = impersonation.as_a_person) -> None:
    """Refuse any that holds a refused word, or that `poses`. `names` are by the field that each came in."""
    if not (given := {field: name for field, name in names.items() if name}):
        return
    refused, errors = refused_words.keys(), {}
    for field, name in given.items():
        if refused.is_in(name):
            errors[field] = [gettext_noop("This name holds a word that is not allowed here.")]
        elif poses and poses(name):
            errors[field] = [gettext_noop("This name could be mistaken for the staff, the bot or a deleted player.")]
    if errors:
        raise Invalid(errors)


def check_changes(player: Player | None, **names: str | None) -> None:
    """A player may keep a name that would be refused today."""
    check({field: name for field, name in names.items() if name != getattr(player, field, None)})

"""A system check: every table that names a player must say how it is exported, erased and merged."""

import re
from typing import Any

from django.apps import apps
from django.core import checks

from accounts import data_registry
from accounts.models import Player

_NAMES_A_PLAYER = re.compile(r"(^|_)(player|user|username|email)(_|$)")
_HINT = "Register a PersonalData for it in the app's personal_data.py. See docs/your-own-game.md."


@checks.register(checks.Tags.models)
def undeclared_tables(**options: Any) -> list[checks.CheckMessage]:
    declared = {model._meta.db_table for data in data_registry.registered() for model in data.tables}
    return [
        checks.Warning(
            f"Its column {columns[0]} names a player, but exporting or deleting an account would pass it over.",
            hint=_HINT,
            obj=model,
            id="shutthebox.W006",
        )
        for model in apps.get_models(include_auto_created=True)
        if model._meta.db_table not in declared and (columns := _columns_for_players(model))
    ]


def _columns_for_players(model: Any) -> list[str]:
    return [
        field.column
        for field in model._meta.concrete_fields
        if _is_player(field.related_model) or _NAMES_A_PLAYER.search(field.column)
    ]


def _is_player(model: Any) -> bool:
    return isinstance(model, type) and issubclass(model, Player)

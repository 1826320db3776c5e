"""What the game and its bot are called. A studio sets STB_NAME and STB_BOT_NAME."""

from django.conf import settings
from django.utils.translation import gettext


def game_name() -> str:
    """In the active language. A studio's own name is the same in all."""
    return settings.GAME_NAME or gettext("Shut the Box")


def bot_name() -> str:
    return settings.BOT_NAME

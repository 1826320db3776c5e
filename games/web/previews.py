"""The client's one page, with the Open Graph tags that a chat shows for a pasted link."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext, ngettext
from django.views.decorators.http import require_safe

from accounts.models import Player
from common import branding, limits
from common.content_policy import View, strict_policy
from common.db.database import OUTAGES
from common.errors import Problem
from common.text import codes, languages
from games.engine.state import Match
from games.services import present, queries
from games.services.stats import profiles

_MOST_NAMED = 4


class Preview(NamedTuple):
    title: str
    description: str


def page(describe: Callable[..., Preview | None] = lambda: None) -> View:
    """`describe` gets the path's parts, and may tell only what anyone with the link may see."""

    @require_safe
    @strict_policy
    def view(request: HttpRequest, **parts: str) -> HttpResponseBase:
        preview = None
        # The client says what is wrong.
        with suppress(Problem, *OUTAGES):
            preview = describe(**parts)
        usual = Preview(branding.game_name(), gettext("Roll the dice, shut the tiles, and see how much was luck."))
        site = {"origin": settings.PUBLIC_URL, "language": languages.active(), "languages": languages.tags()}
        return render(request, "games/client.html", site | {"preview": preview or usual})

    return view


def of_match(id: str) -> Preview | None:
    if (match := queries.visible(None, id)).visibility == "private":
        return None
    states = {
        "waiting": gettext("A match of %(game)s, waiting for players."),
        "playing": gettext("A match of %(game)s. Watch it live."),
        "finished": gettext("A match of %(game)s. Replay it, and see how much was luck."),
    }
    text = states.get(match.status, gettext("This match has no result."))
    return Preview(_names(match) or branding.game_name(), _filled(text))


def of_invite(code: str) -> Preview | None:
    match = queries.invited_to(code)
    who = "" if match.visibility == "private" else _names(match)
    text = _filled(gettext("Play %(game)s with %(names)s."), names=who) if who else gettext("Take your seat.")
    return Preview(_filled(gettext("You are invited to %(game)s")), text)


def of_player(id: str) -> Preview | None:
    player = profiles.profile(id)
    text = ngettext("%(count)s match of %(game)s.", "%(count)s matches of %(game)s.", player["stats"]["matches"])
    return Preview(player["name"], _filled(text, count=player["stats"]["matches"]))


def of_friend_code(code: str) -> Preview | None:
    """A wrong one counts as a wrong invite, since this needs no token."""
    limits.WRONG_INVITES.check()
    plain = codes.plain(code)
    if set(plain) <= set(codes.ALPHABET) and (player := Player.objects.not_banned().filter(code=plain).first()):
        title = gettext("Add %(name)s as a friend") % {"name": player.name}
        return Preview(title, _filled(gettext("Challenge each other at %(game)s, and compare your daily box.")))
    limits.WRONG_INVITES.hit()
    return None


def _filled(text: str, **values: object) -> str:
    return text % (values | {"game": branding.game_name()})


def _names(match: Match) -> str:
    names = [seat["name"] for seat in present.show(match)["seats"] if seat["name"] and not seat["deleted"]]
    return " · ".join(names[:_MOST_NAMED]) + " …" * (len(names) > _MOST_NAMED)

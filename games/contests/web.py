"""The web client's contest pages."""

from django.urls import re_path
from django.utils.translation import gettext, ngettext

from common import branding, ids
from games.contests import hosting
from games.web.previews import Preview, page


def of_daily() -> Preview:
    text = gettext("Three boards of %(game)s, with the same dice for everyone.")
    return Preview(gettext("The daily box"), text % {"game": branding.game_name()})


def of_contest(id: str) -> Preview:
    contest = hosting.find(id)
    text = ngettext(
        "%(count)s board of %(game)s, with the same dice for everyone.",
        "%(count)s boards of %(game)s, with the same dice for everyone.",
        contest.boards,
    )
    return Preview(str(contest), text % {"count": contest.boards, "game": branding.game_name()})


urlpatterns = [
    re_path(r"^contests/?\Z", page()),
    re_path(rf"^contests/(?P<id>{ids.PATTERN})/?\Z", page(of_contest)),
    re_path(r"^daily/?\Z", page(of_daily)),
]

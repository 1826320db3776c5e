"""A player's contests, on their screen in the admin. No score is shown, since a contest may be open."""

from django.utils.translation import gettext

from accounts.models import Player
from common.admin.base import link
from games.admin.player_parts import Part, when
from games.contests.admin import STATUSES
from games.contests.models import Contest, Entrant


def hosted(player: Player) -> Part:
    found = Contest.objects.filter(host=player).order_by("-starts_at", "-id")
    return Part.of(gettext("Contests hosted"), _columns(), found, _cells)


def played(player: Player) -> Part:
    return Part.of(
        gettext("Contests played"),
        [*_columns(), gettext("boards finished")],
        Entrant.objects.filter(player=player).select_related("contest").order_by("-contest__starts_at", "-contest_id"),
        lambda row: [*_cells(row.contest), f"{row.boards} / {row.contest.boards}"],
    )


def _columns() -> list[str]:
    return [gettext("name"), gettext("status"), gettext("Starts (UTC)")]


def _cells(contest: Contest) -> list[object]:
    return [link("contests_contest", contest.id, contest), STATUSES[contest.status], when(contest.starts_at)]

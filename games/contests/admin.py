"""Staff schedule and cancel contests, and read their standings."""

from collections import defaultdict
from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.formats import date_format
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import Player
from accounts.services import staff
from common import times
from common.admin import staff_log
from common.admin.actions import staff_action
from common.admin.base import StaffAdmin, as_id, link
from common.text import searching
from games.admin import matches, player_parts, players
from games.admin.player_parts import Part, when
from games.contests import conflicts, hosting, present, schedule_form, store
from games.contests.models import Board, Contest, Entrant
from games.contests.standings import Standings
from games.engine.events import Json

PAGE, MOST_FOUND = 50, 10
STATUSES = {"upcoming": _("upcoming"), "open": _("under way"), "ended": _("ended"), "cancelled": _("cancelled")}


class StatusFilter(admin.SimpleListFilter):
    title, parameter_name = _("status"), "status"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [*STATUSES.items()]

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        now = times.now()
        asked = {
            "upcoming": Q(cancelled_at=None, starts_at__gt=now),
            "open": Q(cancelled_at=None, starts_at__lte=now, ends_at__gt=now),
            "ended": Q(cancelled_at=None, ends_at__lte=now),
            "cancelled": Q(cancelled_at__isnull=False),
        }
        return queryset.filter(asked.get(self.value() or "", Q()))


def _hosted(player: Player) -> Part:
    found = Contest.objects.filter(host=player).order_by("-starts_at", "-id")
    return Part.of(gettext("Contests hosted"), _columns(), found, _cells)


def _played(player: Player) -> Part:
    """List the contests that they have begun. No score is shown, since a contest may be open."""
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


matches.other_conflicts.append(conflicts.over_a_board)
players.other_conflicts.append(conflicts.over_a_rival)
player_parts.registered.update(dict.fromkeys([_hosted, _played], "contests.view_contest"))


@admin.register(Contest)
class ContestAdmin(StaffAdmin):
    add_form_template = "admin/contests/contest/schedule.html"
    change_form_template = "admin/contests/contest/screen.html"
    list_display = ["title", "kind", "state", "starts", "ends", "length", "hosted_by"]
    list_filter = [StatusFilter, "kind"]
    list_select_related = ["host"]
    ordering = ["-starts_at", "-id"]
    search_help_text = _("A contest's name or id, or its host.")
    actions = ["cancel"]
    can_add = True
    described_with = ("host",)

    def get_fields(self, request: HttpRequest, obj: Contest | None = None) -> Any:
        return ["kind", "state", "starts", "ends", "hosted_by"] if obj else schedule_form.FIELDS

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        return super().get_form(request, obj, change, **kwargs) if obj else schedule_form.ScheduleForm

    def construct_change_message(self, request: HttpRequest, form: Any, *args: Any, **kwargs: Any) -> Any:
        made = form.instance
        values = [(_("starts"), made.starts_at), (_("ends"), made.ends_at), (_("Boards"), made.boards)]
        return staff_log.message(_("Schedule a contest"), form.cleaned_data["reason"], values)

    def describe(self, row: Contest) -> str:
        host = staff.name_and_code(row.host) if row.host else row.get_kind_display()
        return f"{row} · {host} · {staff_log.minute(row.starts_at)}"

    def conflict(self, user: Player, row: Contest) -> str | None:
        return conflicts.over_a_contest(user, row)

    def search(self, term: str) -> Q:
        found = searching.in_text(term, Contest.objects.all(), "name") | Q(host__in=Player.objects.search(term))
        return found | Q(id=key) if (key := as_id(term)) else found

    def screen(self, request: HttpRequest, row: Contest) -> dict[str, Any]:
        shown, standings = present.show(row, None), Standings(row)
        if term := request.GET.get("q", "").replace("\0", "").strip():
            rows, most = _found(row, standings, term), MOST_FOUND
        else:
            after = as_id(request.GET.get("after", ""))
            rows, most = standings.page(PAGE + 1, standings.place_of(str(after) if after else None)), PAGE
        return {
            "shown": shown,
            "dice": [*zip(shown["commitments"], shown["secrets"] or [None] * row.boards, strict=True)],
            "rows": _with_boards(row, rows[:most]),
            "term": term,
            "more": len(rows) > most and rows[most - 1]["player"]["id"],
            "boards_are_hidden": times.now() < row.ends_at,
        }

    @admin.display(description=_("name"))
    def title(self, contest: Contest) -> str:
        return str(contest)

    @admin.display(description=_("status"))
    def state(self, contest: Contest) -> str:
        return str(STATUSES[contest.status])

    @admin.display(description=_("Starts (UTC)"), ordering="starts_at")
    def starts(self, contest: Contest) -> str:
        return date_format(contest.starts_at, "SHORT_DATETIME_FORMAT")

    @admin.display(description=_("Ends (UTC)"), ordering="ends_at")
    def ends(self, contest: Contest) -> str:
        return date_format(contest.ends_at, "SHORT_DATETIME_FORMAT")

    @admin.display(description=_("Boards"))
    def length(self, contest: Contest) -> int:
        return contest.boards

    @admin.display(description=_("host"))
    def hosted_by(self, contest: Contest) -> str:
        return link("accounts_player", contest.host_id, contest.host) if contest.host else "—"

    @staff_action(
        _("Cancel the contest"),
        _(
            "It ends now, its unfinished boards are cancelled, and its secrets are published. "
            "A daily one is not replaced, and breaks no streak. This cannot be undone."
        ),
        "contests.cancel_contest",
        fits=lambda contest: not contest.is_over,
    )
    def cancel(self, request: HttpRequest, contest: Contest, reason: str) -> list[staff_log.Change]:
        hosting.cancel(contest)
        return [(_("status"), STATUSES[contest.status], STATUSES["cancelled"])]


def _found(contest: Contest, standings: Standings, term: str) -> list[Json]:
    """Also those whom the standings leave out: the banned, and those who have finished no board."""
    entrants = contest.entrants.filter(player__in=Player.objects.search(term)).select_related("player")
    return [
        standings.row_of(str(one.player_id)) or {"player": {"id": str(one.player_id), "name": one.player.name}}
        for one in entrants.order_by("player_id")[: MOST_FOUND + 1]
    ]


def _with_boards(contest: Contest, rows: list[Json]) -> list[Json]:
    boards: dict[str, list[Board]] = defaultdict(list)
    for board in store.boards([str(contest.id)], [row["player"]["id"] for row in rows]):
        boards[str(board.player_id)].append(board)
    return [row | {"played": boards[row["player"]["id"]]} for row in rows]

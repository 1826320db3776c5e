"""What staff see of matches."""

import logging
from typing import Any

import orjson
from django.contrib import admin, messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import ERASED_NAME, Player
from accounts.store import names_of
from common.admin.base import StaffAdmin, as_id
from common.errors import NotFound
from games import models
from games.admin import seating, story
from games.engine.events import Entry, Json, MatchCreated
from games.engine.state import Match
from games.services import integrity, present, queries
from games.store import invites, listing, log

_log = logging.getLogger(__name__)
# Turns and other lines of the story, with the events that they tell of.
PAGE = 100


class MatchScreen(StaffAdmin):
    change_form_template = "admin/games/match/screen.html"
    list_display = ["created_at", "players", "state", "kind", "visibility", "rated", "seats", "version"]
    list_filter = ["status", "kind", "created_at", "visibility", "rated"]
    ordering = ["-created_at", "-id"]
    search_help_text = _("A match's id or invite code, or a player's name, username, email, friend code or id.")
    fields = ["status", "kind", "visibility", "rated", "clock_seconds", "created_at"]

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        listed = super().get_changelist_instance(request)
        seated = seating.of_many([str(row.id) for row in listed.result_list])
        for row in listed.result_list:
            row.seated = seated.get(str(row.id))
        return listed

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> Any:
        """A match that has lost its row still opens, so that it can be verified."""
        row = super().get_object(request, object_id, from_field)
        if row is None and (key := as_id(object_id)):
            return next(
                (models.Match(**listing.match_row(match)) for match in log.replayed(log.logs([str(key)]))), None
            )
        return row

    def search(self, term: str) -> Q:
        for key in (as_id(term), invites.find(term)):
            if key and models.Match.objects.filter(id=key).exists():
                return Q(id=key)
        return Q(id__in=models.Participant.objects.filter(player__in=Player.objects.search(term)).values("match_id"))

    def screen(self, request: HttpRequest, row: models.Match) -> dict[str, Any]:
        if "verify" in request.GET:
            self._verify(request, str(row.id))
        try:
            return _shown(log.load(str(row.id)).match, request.GET.get("page"))
        except (NotFound, *integrity.UNREADABLE):
            _log.warning("Match %s cannot be shown to staff", row.id, exc_info=True)
            return {"unreadable": True}

    @admin.display(description=_("players"))
    def players(self, row: Any) -> str:
        return row.seated or gettext("This match cannot be read.")

    @admin.display(description=_("status"), ordering="status")
    def state(self, row: models.Match) -> str:
        return format_html('<span class="status-{}">{}</span>', row.status, row.get_status_display())

    def _verify(self, request: HttpRequest, match_id: str) -> None:
        def told(fault: str | None) -> str | None:
            return gettext("the details are hidden until its contest ends.") if _is_hidden(match_id) else fault

        faults = []
        if fault := integrity.verify_match(match_id):
            faults.append(gettext("This match is faulty: %(fault)s") % {"fault": told(fault)})
        for found in integrity.verify_totals_of(match_id):
            name = names_of([found.id]).get(found.id, gettext(ERASED_NAME))
            miscounted = gettext("The totals of %(name)s are faulty: %(fault)s")
            faults.append(miscounted % {"name": name, "fault": told(found.fault)})
        for fault in faults:
            self.message_user(request, fault, messages.ERROR)
        if not faults:
            sound = gettext("Verified: every event follows the rules and the dice, and the statistics agree.")
            self.message_user(request, sound, messages.SUCCESS)


def _is_hidden(match_id: str) -> bool:
    """By its first event alone, since the others may be damaged."""
    begun = log.replayed(log.logs([match_id], [MatchCreated.type]))
    return any(present.hidden_from_staff(present.show(match)) for match in begun)


def _shown(match: Match, page: str | None) -> dict[str, Any]:
    shown, names = present.show(match), seating.Names.of([match])
    seats = [{"who": names.seat(match, seat)} for seat in match.seats]
    if present.hidden_from_staff(shown):
        known = {name: shown[name] for name in ("id", "visibility", "rules")}
        known["fairness"] = {"commitment": match.commitment}
        return {"shown": known, "seats": seats, "board": match.contest, "hidden": True}
    winners = match.result.winners if match.result and match.status == "finished" else ()
    return {
        "shown": shown,
        "seats": [
            card | seat | {"won": seat["seat"] in winners} for card, seat in zip(seats, shown["seats"], strict=True)
        ],
        "board": match.contest,
        "box": match.rules.full_box,
    } | _told(shown, queries.history(match), page)


def _told(shown: Json, entries: list[Entry], number: str | None) -> dict[str, Any]:
    parts = story.tell(shown, entries, names_of(story.players_in(entries)))
    page = Paginator(parts, PAGE).get_page(number)
    seqs = range(page[0].seq, parts[page.end_index()].seq if page.has_next() else shown["version"] + 1)
    events = [
        entry.as_json() | {"data": orjson.dumps(entry.event.data()).decode()} for entry in entries if entry.seq in seqs
    ]
    return {"story": page, "pages": [*page.paginator.get_elided_page_range(page.number)], "events": events}

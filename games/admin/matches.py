from typing import Any

import orjson
from django import forms
from django.contrib import admin, messages
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.admin.options import get_content_type_for_model
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.utils.html import format_html_join
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import Player
from common.admin import ReadOnly, StaffAdmin, as_id, link
from common.staff_actions import ReasonForm, confirmation, staff_action
from games import models
from games.admin import spreadsheet, story
from games.engine.state import UNFINISHED
from games.services import integrity, moderation, present, queries
from games.store import invites, log

MODERATE = "games.moderate_match"


@admin.register(models.Match)
class MatchAdmin(ReadOnly, StaffAdmin):
    change_form_template = "admin/games/match/screen.html"
    list_display = ["created_at", "players", "status", "kind", "visibility", "rated", "seats", "version"]
    list_filter = ["status", "kind", "created_at", "visibility", "rated"]
    ordering = ["-created_at", "-id"]
    search_fields = ["id"]
    search_help_text = _("A match's id or invite code, or a player's name, username, email or id.")
    fields = ["status", "kind", "visibility", "rated", "clock_seconds", "created_at"]
    actions = ["cancel", "void", "export"]

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return super().get_queryset(request).prefetch_related("participants__player")

    def search(self, term: str) -> Q:
        for key in (as_id(term), invites.find(term)):
            if key and models.Match.objects.filter(id=key).exists():
                return Q(id=key)
        return Q(id__in=models.Participant.objects.filter(player__in=Player.objects.search(term)).values("match_id"))

    def screen(self, request: HttpRequest, row: models.Match) -> dict[str, Any]:
        match = log.load(str(row.id)).match
        shown, entries = present.show(match), queries.history(match)
        if "verify" in request.GET:
            self._verify(request, shown)
        events = [entry.as_json() | {"data": orjson.dumps(entry.event.data()).decode()} for entry in entries]
        return {"shown": shown, "box": match.rules.full_box, "story": story.tell(shown, entries), "events": events}

    @admin.display(description=_("players"))
    def players(self, row: models.Match) -> str:
        people = [participant.player for participant in sorted(row.participants.all(), key=lambda one: one.seat or 0)]
        names = [(one.name if one.deleted_at else link("accounts_player", one.id, one),) for one in people]
        return format_html_join(", ", "{}", names)

    @staff_action(
        _("Cancel the match"),
        _("It ends now with no result, and its players and spectators are told."),
        MODERATE,
        fits=lambda row: row.status in UNFINISHED,
    )
    def cancel(self, request: HttpRequest, row: models.Match, reason: str) -> None:
        moderation.cancel(str(row.id))

    @staff_action(
        _("Void the match"),
        _("It is struck from all statistics, and ratings are worked out again. This cannot be undone."),
        MODERATE,
        fits=lambda row: row.status == "finished",
    )
    def void(self, request: HttpRequest, row: models.Match, reason: str) -> None:
        moderation.void(str(row.id))

    @admin.action(description=_("Export as CSV"))
    def export(self, request: Any, rows: QuerySet) -> HttpResponseBase:
        label, effect = gettext("Export as CSV"), gettext("You get a file with a line for each seat.")
        if not isinstance(answer := confirmation(self, request, rows, label, effect, ReasonForm), forms.Form):
            return answer
        LogEntry.objects.create(
            user=request.user,
            content_type=get_content_type_for_model(models.Match),
            object_repr=f"{rows.count()} {self.opts.verbose_name_plural}",
            action_flag=CHANGE,
            change_message=f"{label}: {answer.cleaned_data['reason']}",
        )
        return spreadsheet.download(rows.prefetch_related(None))

    vars(export).update(needs="games.export_match", fits=lambda row: False)

    def _verify(self, request: HttpRequest, shown: dict[str, Any]) -> None:
        if fault := integrity.verify_match(shown["id"]):
            self.message_user(request, gettext("This match is faulty: %(fault)s") % {"fault": fault}, messages.ERROR)
        else:
            sound = gettext("Verified: every event follows the rules and the dice, and the statistics agree.")
            self.message_user(request, sound, messages.SUCCESS)

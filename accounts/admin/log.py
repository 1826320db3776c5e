from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import Q
from django.http import HttpRequest
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import Player
from accounts.services import staff
from common.admin import staff_log
from common.admin.base import StaffAdmin, as_id, describe, link


@admin.register(LogEntry)
class LogAdmin(StaffAdmin):
    list_display = fields = ("action_time", "who", "kind", "subject", "what")
    list_select_related = ["user", "content_type"]
    ordering = ["-id"]
    search_help_text = _("A staff member, a service key's name, or the id of what they acted on.")

    def search(self, term: str) -> Q:
        if key := as_id(term):
            return Q(object_id=str(key)) | Q(user=key)
        keys = Player._base_manager.filter(staff.SERVICE_ACCOUNTS, name=term)
        return Q(object_id=term) | Q(user__in=Player.objects.search(term)) | Q(user__in=keys)

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        shown = super().get_changelist_instance(request)
        name_subjects(request, shown.result_list)
        return shown

    def screen(self, request: HttpRequest, row: LogEntry) -> dict[str, Any]:
        name_subjects(request, [row])
        # Django would call the entry by its message as it is stored.
        return dict.fromkeys(["title", "original"], staff_log.read(row)[0])

    @admin.display(description=_("staff member"))
    def who(self, entry: LogEntry) -> str:
        return describe(entry.user)

    @admin.display(description=_("kind"))
    def kind(self, entry: LogEntry) -> str | None:
        return entry.content_type.name if entry.content_type else None

    @admin.display(description=_("done to"))
    def subject(self, entry: Any) -> str:
        return entry.subject

    @admin.display(description=_("what and why"))
    def what(self, entry: LogEntry) -> str:
        return staff_log.worded(entry)


def name_subjects(request: HttpRequest, entries: Iterable[Any]) -> None:
    """Give each entry a `subject`, from its row as that is now. So the log stores no name that erasure would miss."""
    by_model: dict[Any, list[Any]] = defaultdict(list)
    for entry in entries:
        model = entry.content_type_id and ContentType.objects.get_for_id(entry.content_type_id).model_class()
        entry.subject = _without_a_row(entry, model)
        if model and entry.object_id and admin.site.is_registered(model):
            by_model[model].append(entry)
    for model, some in by_model.items():
        screen: Any = admin.site.get_model_admin(model)
        found = screen.get_queryset(request).filter(pk__in={entry.object_id for entry in some})
        rows = {str(row.pk): row for row in found.prefetch_related(*screen.described_with)}
        for entry in some:
            if row := rows.get(entry.object_id):
                entry.subject = link(f"{model._meta.app_label}_{model._meta.model_name}", row.pk, screen.describe(row))


def _without_a_row(entry: LogEntry, model: Any) -> str:
    if model and entry.object_id is None:  # An export, which stores "5 matches".
        return f"{str(model._meta.verbose_name_plural).capitalize()}: {entry.object_repr.partition(' ')[0]}"
    if model is Player:
        return link("accounts_player", entry.object_id, f"{gettext('Deleted player')} ({entry.object_id})")
    if as_id(entry.object_id or ""):
        return f"{gettext('Not available')} ({entry.object_id})"
    return entry.object_repr

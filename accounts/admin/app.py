from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.shortcuts import redirect
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import AppSettings
from accounts.services import app_settings
from common import times
from common.admin.base import StaffAdmin
from common.admin.row_form import RowForm

_TEXTS = ("notice_en", "notice_pt")


class AppSettingsForm(RowForm):
    class Meta:
        widgets = {name: forms.Textarea({"rows": 2, "class": "vLargeTextField"}) for name in _TEXTS}

    def clean(self) -> dict[str, Any]:
        """An announcement that has run out may stay while other fields change."""
        given = super().clean()
        until, has_text = given.get("notice_until"), any(map(given.get, _TEXTS))
        is_changed = any(given.get(name) != self.initial[name] for name in (*_TEXTS, "notice_until"))
        if has_text and is_changed and until and until <= times.now():
            told = gettext("This time is past, so nobody would see the announcement. Give a later time, or none.")
            self.add_error("notice_until", told)
        return given


def _section(title: Any, description: Any, *fields: str) -> Any:
    return title, {"description": description, "fields": fields}


@admin.register(AppSettings)
class AppSettingsAdmin(StaffAdmin):
    """One screen, in place of a list with one row."""

    form = AppSettingsForm
    change_label = _("Change the app settings")
    fieldsets = [
        _section(
            _("Versions"),
            _("An older app can do nothing but export or delete an account, until it is updated."),
            *("min_android", "min_ios"),
        ),
        _section(_("Announcement"), _("Apps show it to everyone. Empty it to end it."), *_TEXTS, "notice_until"),
        _section(
            _("Links"), _("The page for deleting an account also shows support and the apps."), *app_settings.LINKS
        ),
        _section(
            _("Terms"), _("When this changes, apps ask their players to accept the terms again."), "terms_version"
        ),
        _section(None, None, "reason", "opened"),
    ]

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        return redirect("admin:accounts_appsettings_change", AppSettings.objects.get_or_create(id=1)[0].id)

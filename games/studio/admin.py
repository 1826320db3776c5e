"""Superusers make and revoke service keys."""

from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import F, Q
from django.http import HttpRequest
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from accounts.services.staff import SUPERUSER
from common.admin import staff_log
from common.admin.actions import staff_action
from common.admin.base import StaffAdmin
from common.admin.confirmations import ReasonForm
from common.admin.submissions import once
from common.api.problems import messages_of
from common.errors import Invalid
from games.studio import keys
from games.studio.models import ServiceKey


class KeyForm(ReasonForm):
    field_order = ["name", "can_write"]
    name = forms.CharField(
        label=_("Name"),
        max_length=40,
        help_text=_("The staff's log shows it beside whatever the key does."),
        widget=forms.TextInput({"class": "vTextField", "autofocus": True}),
    )
    can_write = forms.BooleanField(
        label=_("May write"),
        required=False,
        help_text=_("Any key reads all matches and players' data. This lets it change data, ban and send messages."),
    )


@admin.register(ServiceKey)
class KeyAdmin(StaffAdmin):
    can_add = True
    list_display = fields = ("name", "can_write", "created_at", "revoked_at")
    ordering = [F("revoked_at").desc(nulls_first=True), "name"]
    actions = ["revoke"]

    def search(self, term: str) -> Q:
        return Q(name__icontains=term)

    @once.answers_repeats
    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> Any:
        """The key is shown in this answer alone. After a redirect it would have to be kept somewhere."""
        if not self.has_add_permission(request):
            raise PermissionDenied
        form, key = KeyForm(request.POST if request.method == "POST" else None), None
        if form.is_valid():
            try:
                key = self._create(request, **form.cleaned_data)
            except Invalid as invalid:
                form.add_error("name", messages_of(invalid))
        shown = {"title": _("Make a service key"), "form": form, "key": key, "opts": self.opts}
        return render(request, "admin/studio/servicekey/make.html", self.admin_site.each_context(request) | shown)

    @transaction.atomic
    def _create(self, request: HttpRequest, name: str, can_write: bool, reason: str) -> str:
        once.claim(request)
        row, key = keys.create(name, can_write)
        staff_log.write(request.user, row, _("Make a service key"), reason, [(_("may write"), can_write)])
        return key

    @staff_action(
        _("Revoke"),
        _("The key stops working at once, and so does whatever uses it. This cannot be undone."),
        SUPERUSER,
        fits=lambda key: key.revoked_at is None,
    )
    def revoke(self, request: HttpRequest, key: ServiceKey, reason: str) -> None:
        keys.revoke(ServiceKey.objects.filter(id=key.id))

"""The page that asks a staff member to confirm an action."""

import hashlib
from collections.abc import Sequence
from typing import Any, NamedTuple

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from common.admin import staff_log
from common.admin.base import StaffAdmin

# The confirmation posts each id back, and a body holds 64 KiB.
MOST_AT_ONCE = 500
LISTED = 20


class ReasonForm(forms.Form):
    reason = forms.CharField(
        label=_("Reason"),
        max_length=500,
        help_text=_("Kept in the staff's log, with your name."),
        widget=forms.TextInput({"class": "vLargeTextField", "autofocus": True}),
    )


class Line(NamedTuple):
    """A row, as a confirmation lists it."""

    key: Any
    name: str
    warnings: Sequence[str] = ()
    refusal: str = ""


def confirmation(
    model_admin: StaffAdmin,
    request: HttpRequest,
    rows: QuerySet,
    label: Any,
    effect: Any,
    form: type[forms.Form],
    lines: Sequence[Line] | None = None,
) -> forms.Form | HttpResponseBase:
    """The valid form once the staff member has confirmed, and until then the page that asks.

    It asks again if the warnings in `lines` are not those that they read. Without `lines` it lists the first rows.
    """
    filled = form(request.POST if "confirmed" in request.POST else None)
    warned = hashlib.sha256(
        str([(line.key, line.warnings) for line in lines or () if line.warnings]).encode()
    ).hexdigest()
    is_outdated = request.POST.get("warned", warned) != warned
    if not (keys := list(rows.values_list("pk", flat=True)[: MOST_AT_ONCE + 1])):
        model_admin.message_user(request, gettext("Nothing was done: there is no such row any more."), messages.WARNING)
        return redirect(request.get_full_path())
    if filled.is_valid() and not is_outdated:
        return filled
    lines = lines or [
        Line(row.pk, model_admin.describe(row)) for row in rows.prefetch_related(*model_admin.described_with)[:LISTED]
    ]
    context = model_admin.admin_site.each_context(request) | {
        "title": label,
        "effect": effect,
        "form": filled,
        "opts": model_admin.opts,
        "listed": lines,
        "unlisted": max(0, rows.count() - len(lines)),
        "keys": keys[:MOST_AT_ONCE],
        "select_across": int(len(keys) > MOST_AT_ONCE),
        "warned": warned,
        "asked_after": staff_log.last_id(),
        "is_outdated": is_outdated,
    }
    return render(request, "admin/confirm_action.html", context)

"""The page that asks a staff member to confirm an action."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from common.admin.base import StaffAdmin

# The confirmation posts each id back, and a body holds 64 KiB.
MOST_AT_ONCE = 500
LISTED = 20


class ReasonForm(forms.Form):
    reason = forms.CharField(
        label=_("Reason"),
        max_length=500,
        help_text=_("Only staff read this. It is kept in their log, with your name."),
        widget=forms.TextInput({"class": "vLargeTextField", "autofocus": True}),
    )


@dataclass
class Line:
    """A row, as a confirmation lists it."""

    key: Any
    name: str
    warnings: Sequence[str] = ()
    refusal: str = ""
    is_conflict: bool = False

    @property
    def digest(self) -> str:
        return hashlib.sha256(str(self).encode()).hexdigest()[:12]

    def is_news(self, request: HttpRequest) -> bool:
        """Whether the page that was confirmed said something else about this row."""
        return not self.refusal and self.digest not in request.POST.get("warned", self.digest)


def posted(request: HttpRequest, form: type[forms.Form]) -> forms.Form:
    """The form, which is not valid until the staff member has confirmed."""
    return form(request.POST if "confirmed" in request.POST else None)


def ask(
    model_admin: StaffAdmin,
    request: HttpRequest,
    rows: QuerySet,
    label: Any,
    effect: Any,
    form: forms.Form,
    lines: Sequence[Line] = (),
) -> HttpResponseBase:
    """Without `lines` it lists the first rows."""
    keys = [*rows.values_list("pk", flat=True)[: MOST_AT_ONCE + 1]]
    lines = lines or [
        Line(row.pk, model_admin.describe(row)) for row in rows.prefetch_related(*model_admin.described_with)[:LISTED]
    ]
    context = model_admin.admin_site.each_context(request) | {
        "title": label,
        "effect": effect,
        "form": form,
        "opts": model_admin.opts,
        "listed": lines,
        "unlisted": max(0, rows.count() - len(lines)),
        "keys": keys[:MOST_AT_ONCE],
        "select_across": int(len(keys) > MOST_AT_ONCE),
        "warned": " ".join(line.digest for line in lines),
        "is_outdated": any(line.is_news(request) for line in lines),
    }
    return render(request, "admin/confirm_action.html", context)

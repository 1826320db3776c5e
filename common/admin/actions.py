"""Admin actions that ask first, and log who did what and why."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext, gettext_noop, ngettext
from django.utils.translation import gettext_lazy as _

from common.admin import staff_log
from common.admin.base import StaffAdmin
from common.admin.confirmations import LISTED, MOST_AT_ONCE, Line, ReasonForm, confirmation
from common.api.problems import messages_of
from common.errors import Problem


@dataclass
class staff_action:
    """Make an action that asks first, then acts on each row that it `fits`, in one transaction with its log entry.

    `needs` is a permission. The method gets the request, one locked row and the form's fields. It returns a list of
    what it changed, each a `staff_log.Change`, or a download.

    `check` raises a `Problem` if this staff member may not do it to the row. `warn` gives what the confirmation should
    say about the row.
    """

    label: Any
    effect: Any
    needs: str
    fits: Callable[[Any], bool] = lambda row: True
    form: type[forms.Form] = ReasonForm
    most: int = MOST_AT_ONCE
    check: Callable[[Any, Any], None] = lambda user, row: None
    warn: Callable[[Any], Iterable[str]] = lambda row: ()

    def __call__(self, act: Callable[..., Any]) -> Any:
        @admin.action(description=self.label)
        @wraps(act)
        def action(screen: StaffAdmin, request: HttpRequest, rows: QuerySet) -> HttpResponseBase | None:
            return self.run(screen, request, rows)

        self.act = act
        vars(action).update(needs=self.needs, fits=self.fits, refusal=self.refusal)
        return action

    def run(self, screen: StaffAdmin, request: HttpRequest, rows: QuerySet) -> HttpResponseBase | None:
        rows, count = _chosen(screen, request, rows)
        rows = rows.prefetch_related(*screen.described_with)
        if count > self.most:
            screen.message_user(request, gettext("Choose at most %(most)s for this.") % {"most": self.most}, "error")
            return None
        lines = [self._line(screen, request.user, row) for row in rows]
        if len(lines) < count or not lines:
            screen.message_user(request, screen.gone(max(1, count - len(lines))), messages.WARNING)
        if any(not line.refusal for line in lines):
            answer = confirmation(screen, request, rows, self.label, self.effect, self.form, lines)
            if not isinstance(answer, forms.Form):
                return answer
            if download := self._do_each(screen, request, rows, answer.cleaned_data):
                return download
        else:
            _tell_refusals(screen, request, lines)
        return _back_to_the_row(screen, request, rows)

    def refusal(self, user: Any, row: Any, conflict: str | None) -> str:
        try:
            self._require(user, row, conflict)
        except Problem as problem:
            return " ".join(messages_of(problem))
        return ""

    def _require(self, user: Any, row: Any, conflict: str | None) -> None:
        if not self.fits(row):
            raise Problem(gettext_noop("This does not apply to it."))
        self.check(user, row)
        if conflict and not user.is_superuser:
            raise Problem(gettext_noop("%(stake)s Leave this to another staff member."), stake=conflict)

    def _line(self, screen: StaffAdmin, user: Any, row: Any) -> Line:
        conflict = screen.conflict(user, row)
        if refusal := self.refusal(user, row, conflict):
            return Line(row.pk, screen.describe(row), refusal=refusal)
        warnings = [*self.warn(row)]
        if conflict:
            warnings.append(gettext("%(stake)s A superuser may go on, and the log will say so.") % {"stake": conflict})
        return Line(row.pk, screen.describe(row), warnings)

    def _do_each(
        self, screen: StaffAdmin, request: HttpRequest, rows: QuerySet, fields: dict[str, Any]
    ) -> HttpResponseBase | None:
        refused, download = [], None
        for row in rows:
            try:
                download = self._do(screen, request, row, fields)
            except Problem as problem:
                refused.append(Line(row.pk, screen.describe(row), refusal=" ".join(messages_of(problem))))
        _tell_refusals(screen, request, refused)
        if not download and (done := len(rows) - len(refused)):
            told = ngettext("%(action)s: done for %(count)s row.", "%(action)s: done for %(count)s rows.", done)
            screen.message_user(request, told % {"action": self.label, "count": done}, messages.SUCCESS)
        return download

    def _do(self, screen: StaffAdmin, request: HttpRequest, listed: Any, fields: dict[str, Any]) -> Any:
        with transaction.atomic():
            # Read again under its lock, so that what the log says it was is true.
            row = screen.get_queryset(request).select_for_update(no_key=True).filter(pk=listed.pk).first()
            if row is None:
                raise Problem(gettext_noop("Nothing was done: there is no such row any more."))
            self._require(request.user, row, conflict := screen.conflict(request.user, row))
            result = self.act(screen, request, row, **fields)
            download, changes = (result, []) if isinstance(result, HttpResponseBase) else (None, result or [])
            changes = [*changes, *([(_("conflict of interest"), True)] if conflict else [])]
            if not download:
                _refuse_a_repeat(request, row, staff_log.message(self.label, fields["reason"], changes))
            staff_log.write(request.user, row, self.label, fields["reason"], changes)
        return download


def _refuse_a_repeat(request: HttpRequest, row: Any, message: str) -> None:
    """A double click posts one confirmation twice. Raising undoes the second."""
    asked_after = request.POST.get("asked_after")
    if asked_after and staff_log.has_since(int(asked_after), request.user, row, message):
        raise Problem(gettext_noop("This was done when you first confirmed it, and has not been done again."))


def _chosen(screen: StaffAdmin, request: HttpRequest, rows: QuerySet) -> tuple[QuerySet, int]:
    """The rows, and how many were asked for. One that was ticked counts even if it has left the list's filter since."""
    if forms.BooleanField().to_python(request.POST.get("select_across")):
        return rows, rows.count()
    keys = {screen.opts.pk.to_python(key) for key in request.POST.getlist(ACTION_CHECKBOX_NAME)}
    return screen.get_queryset(request).filter(pk__in=keys).order_by(*rows.query.order_by), len(keys)


def _tell_refusals(screen: StaffAdmin, request: HttpRequest, lines: Sequence[Line]) -> None:
    for line in lines[:LISTED]:
        screen.message_user(request, f"{line.name}: {line.refusal}", messages.WARNING)
    if len(lines) > LISTED:
        more = gettext("and %(unlisted)s more") % {"unlisted": len(lines) - LISTED}
        screen.message_user(request, more, messages.WARNING)


def _back_to_the_row(model_admin: admin.ModelAdmin, request: HttpRequest, rows: QuerySet) -> HttpResponseBase | None:
    """None leads to the list."""
    if request.POST.get("from_row") and (row := rows.all().first()):
        return redirect(f"admin:{model_admin.opts.app_label}_{model_admin.opts.model_name}_change", row.pk)
    return None

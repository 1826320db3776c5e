"""Admin actions that ask first, and log who did what and why."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import Any, NamedTuple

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
from common.admin.confirmations import LISTED, MOST_AT_ONCE, Line, ReasonForm, ask, posted
from common.admin.submissions import once
from common.api.problems import messages_of
from common.errors import Invalid, Problem


class Result(NamedTuple):
    """What an action changed, and the page or download that answers it."""

    changes: Sequence[staff_log.Change]
    response: HttpResponseBase | None = None


@dataclass
class staff_action:
    """Make an action that asks first, then acts on each row that it `fits`, in one transaction with its log entry.

    `needs` is a permission. The method gets the request, one locked row and the form's fields. It returns a list of
    what it changed, each a `staff_log.Change`, or a `Result`. To refuse a field of the form, it raises `Invalid`.

    `check` raises a `Problem` if this staff member may not do it to the row. `warn` gives what the confirmation should
    say about the row. A confirmation that is posted twice acts once, unless the action is `repeatable`.
    """

    label: Any
    effect: Any
    needs: str
    fits: Callable[[Any], bool] = lambda row: True
    form: type[forms.Form] = ReasonForm
    most: int = MOST_AT_ONCE
    check: Callable[[Any, Any], None] = lambda user, row: None
    warn: Callable[[Any], Iterable[str]] = lambda row: ()
    repeatable: bool = False

    def __call__(self, act: Callable[..., Any]) -> Any:
        @admin.action(description=self.label)
        @wraps(act)
        def action(screen: StaffAdmin, request: HttpRequest, rows: QuerySet) -> HttpResponseBase | None:
            return self.run(screen, request, rows)

        self.act = act
        vars(action).update(needs=self.needs, fits=self.fits, refusal=self.refusal)
        return action

    def run(self, screen: StaffAdmin, request: HttpRequest, rows: QuerySet) -> HttpResponseBase | None:
        chosen, count = _chosen(screen, request, rows)
        if count > self.most:
            screen.message_user(request, gettext("Choose at most %(most)s for this.") % {"most": self.most}, "error")
            return None
        lines = [self._line(screen, request.user, row) for row in chosen.prefetch_related(*screen.described_with)]
        # After reading the rows, so that the work of a first click is never taken for somebody else's.
        if done := once.claimed(request, request.POST.getlist(ACTION_CHECKBOX_NAME)[: self.most]):
            screen.message_user(request, once.ALREADY_DONE, messages.INFO)
        lines, rows = [line for line in lines if str(line.key) not in done], chosen.exclude(pk__in=done)
        if (found := len(lines) + len(done)) < max(count, 1):
            screen.message_user(request, screen.gone(max(count, 1) - found), messages.WARNING)
        if all(line.refusal for line in lines):
            _tell_refusals(screen, request, lines)
            return _back_to_the_row(screen, request, chosen)
        if (form := posted(request, self.form)).is_valid() and not any(line.is_news(request) for line in lines):
            try:
                response = self._do_each(screen, request, lines, form.cleaned_data)
                return response or _back_to_the_row(screen, request, chosen)
            except Invalid as invalid:
                for field, errors in invalid.errors.items():
                    form.add_error(field, [gettext(str(error)) for error in errors])
        return ask(screen, request, rows, self.label, self.effect, form, lines)

    def refusal(self, user: Any, row: Any, conflict: str | None) -> str:
        if not self.fits(row):
            return gettext("This does not apply to it.")
        try:
            self.check(user, row)
        except Problem as problem:
            return " ".join(messages_of(problem))
        if conflict and not user.is_superuser:
            return gettext("%(conflict)s Leave this to another staff member.") % {"conflict": conflict}
        return ""

    def _line(self, screen: StaffAdmin, user: Any, row: Any) -> Line:
        conflict = screen.conflict(user, row)
        if refusal := self.refusal(user, row, conflict):
            return Line(row.pk, screen.describe(row), refusal=refusal)
        warnings = [*self.warn(row)]
        if conflict:
            warnings.append(
                gettext("%(conflict)s A superuser may go on, and the log will say so.") % {"conflict": conflict}
            )
        return Line(row.pk, screen.describe(row), warnings, is_conflict=bool(conflict))

    def _do_each(
        self, screen: StaffAdmin, request: HttpRequest, lines: Sequence[Line], fields: dict[str, Any]
    ) -> HttpResponseBase | None:
        refused, done, repeated, response = [line for line in lines if line.refusal], 0, False, None
        for line in (line for line in lines if not line.refusal):
            try:
                response = self._do(screen, request, line.key, fields)
                done += 1
            except once.Repeated:
                repeated = True
            except Problem as problem:
                if not done and isinstance(problem, Invalid) and problem.errors.keys() <= fields.keys():
                    raise
                refused.append(Line(line.key, line.name, refusal=" ".join(messages_of(problem))))
        _tell_refusals(screen, request, refused)
        if repeated:
            screen.message_user(request, once.ALREADY_DONE, messages.INFO)
        if done and not response:
            told = ngettext("%(action)s: done for %(count)s row.", "%(action)s: done for %(count)s rows.", done)
            screen.message_user(request, told % {"action": self.label, "count": done}, messages.SUCCESS)
        return response

    @transaction.atomic
    def _do(self, screen: StaffAdmin, request: HttpRequest, key: Any, fields: dict[str, Any]) -> Any:
        if not self.repeatable:
            once.claim(request, key)
        # Read again under its lock, so that what the staff member was told, and what the log says it was, are true.
        if (row := screen.get_queryset(request).select_for_update(no_key=True).filter(pk=key).first()) is None:
            raise Problem(gettext_noop("Nothing was done: there is no such row any more."))
        if (line := self._line(screen, request.user, row)).refusal or line.is_news(request):
            raise Problem(gettext_noop("Nothing was done: somebody else changed it at the same moment."))
        marks = [(_("conflict of interest"), True)] if line.is_conflict else []
        result = self.act(screen, request, row, **fields)
        changes, response = result if isinstance(result, Result) else Result(result or [])
        staff_log.write(request.user, row, self.label, fields["reason"], [*changes, *marks])
        return response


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

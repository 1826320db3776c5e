"""Pieces that the apps' admins share."""

from collections import defaultdict
from typing import Any
from uuid import UUID

from django.contrib import admin
from django.core.exceptions import BadRequest, PermissionDenied, ValidationError
from django.db import DataError
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import translation
from django.utils.html import format_html
from django.utils.http import urlencode
from django.utils.translation import ngettext

from common.admin import staff_log
from common.admin.submissions import once
from common.db import locks

READ_THE_LOG = "admin.view_logentry"


class StaffAdmin(admin.ModelAdmin):
    """A list that stays quick however long it is, and offers its actions on each row's own screen too."""

    change_form_template = "admin/with_actions.html"
    object_history_template = "admin/history.html"
    # The filters under which the list leaves nothing out.
    unfiltered: dict[str, list[str]] = {}
    # What `describe` follows, to be fetched for many rows at once.
    described_with: tuple[str, ...] = ()
    # No form can add or change a row, whoever asks, unless these say so. The label is what the log calls a change.
    can_add = False
    change_label: Any = None
    list_per_page = 50
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.can_add and super().has_add_permission(request)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.change_label is not None and super().has_change_permission(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Only an action deletes, since that asks for a reason."""
        return False

    @once.answers_repeats
    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        return super().changeform_view(request, *args, **kwargs)

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> Any:
        """Two saves of one row take turns, so that the second's `RowForm` sees the first's values."""
        if request.method == "POST":
            locks.for_transaction(f"admin:{self.opts.label}")
        return super().get_object(request, object_id, from_field)

    def save_model(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        once.claim(request)
        super().save_model(request, *args, **kwargs)

    def construct_change_message(self, request: HttpRequest, form: Any, *args: Any, **kwargs: Any) -> Any:
        return staff_log.message(self.change_label, form.cleaned_data["reason"], staff_log.changes_in(form))

    def search(self, term: str) -> Q:
        raise NotImplementedError

    def describe(self, row: Any) -> str:
        """Tells the row from any other, in a confirmation, a warning or the log. It is never stored."""
        return str(row)

    def conflict(self, user: Any, row: Any) -> str | None:
        """Say what this staff member could gain by acting on the row. It stops every action, except a superuser's."""
        return None

    def gone(self, count: int) -> str:
        """What an action says of chosen rows that it cannot find."""
        told = ngettext(
            "%(count)s row that you chose has been deleted since, so nothing is done to it.",
            "%(count)s rows that you chose have been deleted since, so nothing is done to them.",
            count,
        )
        return told % {"count": count}

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Only what the filters ask. Django would filter by any column, which could spell out a password's hash."""
        names = [getattr(entry, "parameter_name", entry) for entry in self.list_filter]
        return any(lookup in (name, f"{name}__exact", f"{name}__gte", f"{name}__lt") for name in names)

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        try:
            return super().changelist_view(request, extra_context)
        except (DataError, ValidationError, OverflowError, ValueError) as error:
            raise BadRequest from error

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        shown: Any = super().get_changelist_instance(request)
        if shown.query or shown.get_filters_params() != self.unfiltered:
            shown.show_all_url = f"?{urlencode(self.unfiltered, doseq=True)}"
        return shown

    def history_view(self, request: HttpRequest, object_id: str, extra_context: dict[str, Any] | None = None) -> Any:
        """It is a part of the log. Django would show it to whoever may see the row."""
        if not request.user.has_perm(READ_THE_LOG):
            raise PermissionDenied
        response: Any = super().history_view(request, object_id, extra_context)
        if context := getattr(response, "context_data", None):
            entries = context["action_list"]
            context["entries"] = [(one.action_time, describe(one.user), staff_log.worded(one)) for one in entries]
        return response

    def get_search_results(self, request: HttpRequest, queryset: QuerySet, search_term: str) -> tuple[QuerySet, bool]:
        return (queryset.filter(self.search(term)) if (term := search_term.strip()) else queryset), False

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        actions = super().get_actions(request).items()
        return {name: action for name, action in actions if request.user.has_perm(getattr(action[0], "needs", ""))}

    def log_addition(self, request: HttpRequest, obj: Any, message: Any) -> Any:
        with translation.override(None):
            return super().log_addition(request, obj, message)

    def log_change(self, request: HttpRequest, obj: Any, message: Any) -> Any:
        with translation.override(None):
            return super().log_change(request, obj, message)

    def screen(self, request: HttpRequest, row: Any) -> dict[str, Any]:
        """What the template of a row's screen needs."""
        return {}

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        if row := kwargs.get("obj"):
            context |= self._offers(request, row)
            context |= {"title": str(row), "subtitle": None} | self.screen(request, row)
        return super().render_change_form(request, context, *args, **kwargs)

    def _offers(self, request: HttpRequest, row: Any) -> dict[str, Any]:
        """A button for each action that fits the row, or else the reason why this staff member has none."""
        offered, withheld, conflict = [], defaultdict(list), self.conflict(request.user, row)
        for action, name, label in self.get_actions(request).values():
            if not action.fits(row):
                continue
            if refusal := action.refusal(request.user, row, conflict):
                withheld[refusal].append(label)
            else:
                offered.append((name, label))
        return {"row_actions": offered, "withheld_actions": [*withheld.items()]}


def describe(row: Any) -> str:
    """As the row's own admin does."""
    screen: Any = admin.site.get_model_admin(type(row))
    return screen.describe(row)


def as_id(term: str) -> UUID | None:
    try:
        return UUID(term)
    except ValueError:
        return None


def link(model: str, key: object, text: object) -> str:
    return format_html('<a href="{}">{}</a>', reverse(f"admin:{model}_change", args=[key]), text)

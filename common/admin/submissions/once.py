"""Each page puts a random `once` in its form. The same `once` with the same answers is a double click or a reload."""

import hashlib
from collections.abc import Callable, Iterable
from datetime import timedelta
from functools import wraps
from typing import Any

from django.contrib import admin, messages
from django.db import IntegrityError, transaction
from django.http import HttpRequest
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from common import times
from common.admin.submissions.models import Submission

KEPT = timedelta(weeks=1)
ALREADY_DONE = _("This was done when you first sent the form, and has not been done again.")


class Repeated(Exception):
    pass


def claim(request: HttpRequest, row: object = "") -> None:
    """Call it first in the transaction that does the work. A repeat waits here for the first, and then raises."""
    if request.POST.get("once"):
        try:
            with transaction.atomic():
                Submission.objects.create(key=_key(request, row), expires_at=times.now() + KEPT)
        except IntegrityError as error:
            raise Repeated from error


def claimed(request: HttpRequest, rows: Iterable[str]) -> set[str]:
    keys = {_key(request, row): row for row in rows}
    return {keys[key] for key in Submission.objects.filter(key__in=keys).values_list("key", flat=True)}


def answers_repeats(view: Callable[..., Any]) -> Callable[..., Any]:
    """For a view of a `ModelAdmin` that calls `claim`."""

    @wraps(view)
    def answering(screen: admin.ModelAdmin, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        try:
            return view(screen, request, *args, **kwargs)
        except Repeated:
            screen.message_user(request, ALREADY_DONE, messages.INFO)
            return redirect(f"admin:{screen.opts.app_label}_{screen.opts.model_name}_changelist")

    return answering


def _key(request: HttpRequest, row: object) -> str:
    posted = [request.user.pk, request.path, sorted(request.POST.lists())]
    return hashlib.sha256(f"{posted} {row}".encode()).hexdigest()

from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.models import ADDITION, LogEntry
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q
from django.http import HttpRequest
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.admin.word_forms import PasteForm, WordForm
from accounts.models import RefusedWord
from accounts.services.names import refused_words
from common.admin import staff_log
from common.admin.actions import staff_action
from common.admin.base import StaffAdmin
from common.admin.submissions import once
from common.errors import Invalid
from common.text import searching


@admin.register(RefusedWord)
class WordAdmin(StaffAdmin):
    form = WordForm
    can_add = True
    change_label = _("Change the word")
    list_display = ["word", "whole_word"]
    ordering = ["word"]
    actions = ["allow"]

    def search(self, term: str) -> Q:
        return searching.in_text(term, RefusedWord.objects.all(), "word") | Q(id__in=refused_words.same_as(term))

    @once.answers_repeats
    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> Any:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = PasteForm(request.POST if request.method == "POST" else None)
        if form.is_valid():
            try:
                self._add(request, **form.cleaned_data)
                return redirect("admin:accounts_refusedword_changelist")
            except Invalid as invalid:
                form.add_error("word", [gettext(message) for message in invalid.errors["word"]])
        context = self.admin_site.each_context(request) | {"title": _("Refuse words"), "form": form, "opts": self.opts}
        return render(request, "admin/accounts/refusedword/paste.html", context)

    def _add(self, request: Any, word: list[str], whole_word: bool, reason: str) -> None:
        changes = [(_("only as a whole word"), True)] if whole_word else []
        with transaction.atomic():
            once.claim(request)
            added, known = refused_words.add(word, whole_word)
            message = staff_log.message(_("Refuse the word"), reason, changes)
            LogEntry.objects.log_actions(request.user.pk, added, ADDITION, message)
        told = gettext("Words added: %(added)s. Already in the list, and left as they were: %(known)s.")
        level = messages.SUCCESS if added else messages.WARNING
        self.message_user(request, told % {"added": len(added), "known": known}, level)

    @staff_action(_("Allow again"), _("The word leaves the list."), "accounts.delete_refusedword")
    def allow(self, request: HttpRequest, word: RefusedWord, reason: str) -> None:
        RefusedWord.objects.filter(id=word.id).delete()

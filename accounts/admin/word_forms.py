"""The forms that add refused words and change one."""

import re
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.text import Truncator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import RefusedWord
from accounts.services.names import refused_words
from common.admin.confirmations import ReasonForm
from common.admin.row_form import RowForm
from common.text.folding import is_one_visible_line, without_invisible

MOST_PASTED = 2000
_MOST_FAULTS_SHOWN = 10
_BULLET = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+")
_SEPARATOR = re.compile(r"[,;\t\N{FULLWIDTH COMMA}\N{IDEOGRAPHIC COMMA}\N{ARABIC COMMA}]")
_QUOTES = "\"'“”\u2018\u2019 "


class PasteForm(forms.Form):
    word = forms.CharField(
        label=_("Words"),
        strip=False,
        widget=forms.Textarea({"class": "vLargeTextField", "autofocus": True, "spellcheck": "false"}),
        help_text=_(
            "One on each line, or with commas between, and no heading. At most 2,000 at once. Case, accents and "
            "spacing do not matter. Names that are already in use are not changed."
        ),
    )
    whole_word = forms.BooleanField(
        label=_("Only as whole words"), required=False, help_text=_("Tick this if harmless names contain the words.")
    )
    reason = ReasonForm.base_fields["reason"]

    def clean_word(self) -> list[str]:
        lines = enumerate(self.cleaned_data["word"].splitlines(), 1)
        found = [(number, word) for number, line in lines for word in _words_in(line)]
        if not found:
            raise ValidationError(gettext("There is no word here."))
        if len(found) > MOST_PASTED:
            told = gettext("These are %(count)s words. Paste at most 2,000 at once.")
            raise ValidationError(told % {"count": len(found)})
        whole, told = self["whole_word"].data, gettext("Line %(line)s, “%(word)s”: %(fault)s")
        faults = [
            told % {"line": number, "word": Truncator(word).chars(50), "fault": fault}
            for number, word in found
            if (fault := _fault_in(word, whole))
        ]
        if faults:
            raise ValidationError(faults[:_MOST_FAULTS_SHOWN])
        return [word for _number, word in found]


class WordForm(RowForm):
    class Meta:
        model = RefusedWord
        fields = ["word", "whole_word"]

    def clean(self) -> dict[str, Any]:
        given = super().clean()
        if {"word", "whole_word"} <= given.keys():
            if fault := _fault_in(given["word"], given["whole_word"]):
                self.add_error("word", fault)
            elif twin := refused_words.same_as(given["word"]).exclude(id=self.instance.id).first():
                self.add_error("word", gettext("The list has this already, as “%(word)s”.") % {"word": twin.word})
        return given


def _words_in(line: str) -> list[str]:
    """Without what a list, a spreadsheet or a file puts around them."""
    cells = _SEPARATOR.split(_BULLET.sub("", line.replace("\ufeff", "")))
    return [word for cell in cells if without_invisible(word := " ".join(cell.split()).strip(_QUOTES))]


def _fault_in(word: str, whole_word: bool) -> str | None:
    try:
        RefusedWord._meta.get_field("word").run_validators(word)
    except ValidationError as error:
        return " ".join(error.messages)
    if not is_one_visible_line(word) or "\ufffd" in word:
        return gettext("This holds a control character, or one that was lost in copying.")
    if len(key := refused_words.key(word)) == 1 and key.isascii() and not whole_word:
        return gettext("This would refuse every name with “%(letter)s” in it.") % {"letter": key}
    return None

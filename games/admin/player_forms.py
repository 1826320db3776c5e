"""What the actions on a player ask for."""

from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from common.admin.confirmations import ReasonForm
from common.text.folding import is_one_visible_line

LONGEST_MESSAGE = 500


class ParagraphField(forms.CharField):
    def to_python(self, value: Any) -> str:
        text = " ".join((super().to_python(value) or "").split())
        if text and not is_one_visible_line(text):
            raise forms.ValidationError(gettext("Write visible text, with no control characters."))
        return text


class BanForm(ReasonForm):
    field_order = ["explanation", "days"]
    explanation = ParagraphField(
        label=_("What to tell them"),
        required=False,
        max_length=LONGEST_MESSAGE,
        help_text=_("The player reads this. Leave it empty for “You broke the rules of the game.”"),
        widget=forms.TextInput({"class": "vLargeTextField", "autofocus": True}),
    )
    days = forms.IntegerField(
        label=_("Days"),
        required=False,
        min_value=1,
        max_value=3650,
        help_text=_("Leave it empty for a ban with no end."),
    )


class RenameForm(ReasonForm):
    field_order = ["name", "offensive", "username_too"]
    name = forms.CharField(
        label=_("New name"),
        required=False,
        max_length=40,
        help_text=_("Leave it empty for a name like “Player 1234”. Type their present name to keep it."),
        widget=forms.TextInput({"class": "vTextField", "autofocus": True}),
    )
    offensive = ParagraphField(
        label=_("Offensive part"),
        required=False,
        min_length=2,
        max_length=40,
        help_text=_("If one word is the trouble, type it here. Only names that hold that word are then replaced."),
    )
    username_too = forms.BooleanField(
        label=_("Replace the username too"),
        required=False,
        help_text=_("Tick this if the username is offensive in its own way. They can still sign in with the old one."),
    )


class MessageForm(ReasonForm):
    field_order = ["text"]
    text = ParagraphField(
        label=_("Message"),
        max_length=LONGEST_MESSAGE,
        help_text=_("At most 500 characters, shown as one paragraph of plain text."),
        widget=forms.Textarea({"rows": 5, "class": "vLargeTextField", "autofocus": True}),
    )

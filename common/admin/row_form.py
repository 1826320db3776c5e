"""The form that changes a row, without undoing what somebody else has saved since it was opened."""

from typing import Any

from django import forms
from django.utils.translation import gettext

from common.admin.confirmations import ReasonForm


class RowForm(forms.ModelForm):
    reason = forms.CharField(
        label=ReasonForm.base_fields["reason"].label,
        help_text=ReasonForm.base_fields["reason"].help_text,
        max_length=500,
    )
    # The row's values when the page was opened, as text.
    opened = forms.JSONField(widget=forms.HiddenInput, required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["opened"] = {name: _text(value) for name, value in self.initial.items()}

    def clean(self) -> dict[str, Any]:
        """A field that was left alone keeps its stored value. One that both have changed is an error, once."""
        given, stored = self.cleaned_data, self.initial["opened"]
        opened = stored | (given["opened"] if isinstance(given.get("opened"), dict) else {})
        for name in stored.keys() & given.keys():
            if _text(given[name]) == opened[name]:
                given[name] = self.initial[name]
            elif stored[name] not in (opened[name], _text(given[name])):
                told = gettext("Somebody else has just changed this to “%(value)s”. Save again to replace that.")
                self.add_error(name, told % {"value": stored[name]})
                opened[name] = stored[name]
        self.data = self.data.copy()  # type: ignore[attr-defined]
        self.data["opened"] = self.fields["opened"].prepare_value(opened)
        return given


def _text(value: Any) -> str:
    """Browsers send every line break as CR LF."""
    return "" if value is None else str(value).replace("\r\n", "\n")

"""The admin's form for a public contest. It is checked as `POST /contests` is."""

from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from common.admin.confirmations import ReasonForm
from common.api.parsing import validate
from common.errors import Invalid
from games.contests import hosting, shapes
from games.contests.models import MOST_BOARDS, NAME_LENGTH, Contest, ContestKind
from games.engine.rules import BOX_RULES, DEFAULTS, VARIANTS

FIELDS = ["name", "starts_at", "ends_at", "boards", *BOX_RULES, "reason"]
# A rule or a value that has no words here is shown by its name.
_LABELS = {
    "tiles": _("Tiles"),
    "one_die": _("One die"),
    "scoring": _("Scoring"),
    "max_tiles": _("Most tiles in a shut"),
}
_VALUES: dict[object, Any] = {
    "high_shut": _("once the tiles above 6 are shut"),
    "low_sum": _("once the open tiles add up to 6 or less"),
    "never": _("never"),
    "sum": _("the sum of the open tiles"),
    "digits": _("the open tiles, read as one number"),
}


def _time_field(label: Any, help_text: Any) -> forms.Field:
    widget = forms.TextInput({"type": "datetime-local"})
    return forms.DateTimeField(label=label, help_text=help_text, required=False, widget=widget)


def _rule_field(name: str) -> forms.Field:
    values = {str(value): value for value in VARIANTS[name]}
    choices = [(text, _VALUES.get(value, text)) for text, value in values.items()]
    return forms.TypedChoiceField(label=_LABELS.get(name), choices=choices, coerce=values.get, initial=DEFAULTS[name])


class ScheduleForm(forms.ModelForm):
    planned: Contest

    name = forms.CharField(
        label=_("Name"), max_length=NAME_LENGTH, widget=forms.TextInput({"class": "vTextField", "autofocus": True})
    )
    starts_at = _time_field(_("Starts (UTC)"), _("Within a year. Leave it empty to start now."))
    ends_at = _time_field(_("Ends (UTC)"), _("At most 28 days after the start. Leave it empty for a week."))
    boards = forms.IntegerField(label=_("Boards"), min_value=1, max_value=MOST_BOARDS, initial=hosting.BOARDS)
    reason = ReasonForm.base_fields["reason"]

    class Meta:
        model = Contest
        fields = ["name"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields.update({name: _rule_field(name) for name in BOX_RULES})

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if self.errors:
            return given
        body = {"name": given["name"], "boards": given["boards"], "rules": {name: given[name] for name in BOX_RULES}}
        body |= {name: given[name].isoformat() for name in ("starts_at", "ends_at") if given[name]}
        try:
            self.planned = hosting.plan(ContestKind.PUBLIC, **validate(shapes.NewContest, body))
        except Invalid as invalid:
            for name, messages in invalid.errors.items():
                self.add_error(name, [gettext(str(message)) for message in messages])
        return given

    def save(self, commit: bool = True) -> Contest:
        self.instance = self.planned
        return super().save(commit)

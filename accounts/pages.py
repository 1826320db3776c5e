"""The small pages that mails link to. Opening one changes nothing, since mail scanners open links too."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import re_path
from django.utils.decorators import method_decorator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.generic import FormView

from accounts.services import emails, mail, passwords
from common.api.problems import messages_of
from common.errors import Problem
from common.policy import strict_policy


def password_field(label: Any, autocomplete: str) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(label=label, max_length=1024, strip=False, widget=widget)


@method_decorator([never_cache, strict_policy], name="dispatch")
class Page(FormView):
    """A form that calls a service, and shows its refusal as the API would word it."""

    template_name = "accounts/page.html"
    heading: Any
    button: Any = ""

    def act(self, **fields: Any) -> HttpResponseBase:
        raise NotImplementedError

    def form_valid(self, form: forms.Form) -> Any:
        try:
            return self.act(**form.cleaned_data)
        except Problem as problem:
            for message in messages_of(problem):
                form.add_error(None, message)
            response = self.render_to_response(self.get_context_data(form=form), status=400)
            if problem.retry_after:
                response.status_code, response["Retry-After"] = problem.status, problem.retry_after
            return response

    def say(self, message: str, status: int = 200) -> HttpResponse:
        return render(self.request, "accounts/page.html", {"view": self, "message": message}, status=status)


class TokenForm(forms.Form):
    token = forms.CharField(widget=forms.HiddenInput)


class NewPasswordForm(TokenForm):
    password = password_field(_("New password"), "new-password")


class MailedPage(Page):
    purpose: str

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            mail.holder_of(request.GET.get("token", ""), self.purpose)
        except mail.BadToken as problem:
            return self.say(messages_of(problem)[0], 400)
        return super().get(request, *args, **kwargs)

    def get_initial(self) -> dict[str, Any]:
        return {"token": self.request.GET.get("token")}


class ConfirmPage(MailedPage):
    purpose, form_class = "confirm", TokenForm
    heading, button = _("Confirm your email address"), _("Confirm")

    def act(self, **fields: Any) -> HttpResponse:
        emails.confirm(**fields)
        return self.say(gettext("Your address is confirmed. You can sign in with it now."))


class ResetPage(MailedPage):
    purpose, form_class = "reset", NewPasswordForm
    heading, button = _("Choose a new password"), _("Set the password")

    def act(self, **fields: Any) -> HttpResponse:
        passwords.reset(**fields)
        return self.say(gettext("Your password is set, and every device is signed out. Sign in again to play."))


urlpatterns = [
    re_path(r"^account/confirm/?$", ConfirmPage.as_view(), name="confirm"),
    re_path(r"^account/reset/?$", ResetPage.as_view(), name="reset"),
]

"""The small pages around our mails. Opening one changes nothing, since mail scanners open links too."""

from typing import Any, NamedTuple

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import re_path
from django.utils import translation
from django.utils.decorators import method_decorator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.generic import FormView

from accounts.errors import MailOff
from accounts.services import app_settings
from accounts.services.auth import links, passwords
from accounts.services.mail import email_addresses, mailer
from common.api.problems import messages_of
from common.content_policy import strict_policy
from common.errors import Problem


class Link(NamedTuple):
    path: str
    label: Any


ACCOUNT = Link("/account", _("Go to my account"))
SIGN_IN = Link("/account", _("Sign in"))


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

    def say(self, message: str, status: int = 200, onward: Link | None = None) -> HttpResponse:
        page = {"view": self, "message": message, "onward": onward}
        return render(self.request, "accounts/page.html", page, status=status)


class TokenForm(forms.Form):
    token = forms.CharField(widget=forms.HiddenInput)


class NewPasswordForm(TokenForm):
    password = password_field(_("New password"), "new-password")


class MailedPage(Page):
    purpose: str
    for_a_new_link: Link

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self._open(request.GET.get("token", "")) or super().get(request, *args, **kwargs)

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self._open(request.POST.get("token", "")) or super().post(request, *args, **kwargs)

    def _open(self, token: str) -> HttpResponse | None:
        """Take up the holder's language, or return the page for a link that no longer works."""
        try:
            language = links.owner_of(token, self.purpose).language
        except links.BadToken as problem:
            return self.say(messages_of(problem)[0], 400, self.for_a_new_link)
        # A mail app's browser lacks the cookie of the client's switch. The default language may be nobody's choice.
        if language != settings.LANGUAGE_CODE and settings.LANGUAGE_COOKIE_NAME not in self.request.COOKIES:
            translation.activate(language)
        return None

    def get_initial(self) -> dict[str, Any]:
        return {"token": self.request.GET.get("token")}


class ConfirmPage(MailedPage):
    purpose, form_class = "confirm", TokenForm
    heading, button = _("Confirm your email address"), _("Confirm")
    for_a_new_link = ACCOUNT

    def act(self, **fields: Any) -> HttpResponse:
        email_addresses.confirm(**fields)
        return self.say(gettext("Your address is confirmed. You can sign in with it now."), onward=ACCOUNT)


class ResetPage(MailedPage):
    purpose, form_class = "reset", NewPasswordForm
    heading, button = _("Choose a new password"), _("Set the password")
    for_a_new_link = Link("/account/forgot", _("Get a new link"))

    def act(self, **fields: Any) -> HttpResponse:
        passwords.reset(**fields)
        return self.say(
            gettext("Your password is set, and every device is signed out. Sign in again to play."), onward=SIGN_IN
        )


class AddressForm(forms.Form):
    email = forms.EmailField(label=_("Email"), max_length=254, widget=forms.EmailInput({"autocomplete": "email"}))


class ForgotPage(Page):
    form_class = AddressForm
    heading, button = _("Get a new password"), _("Send me a link")

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not settings.SENDS_MAIL:
            support = app_settings.links().get("support")
            return self.say(messages_of(MailOff())[0], onward=Link(support, _("Contact support")) if support else None)
        return super().get(request, *args, **kwargs)

    def act(self, **fields: Any) -> HttpResponse:
        mailer.send_reset(**fields)
        return self.say(
            gettext(
                "If an account has confirmed this address, a link is on its way. It works for an hour. If none comes, "
                "open the link in our first mail to confirm the address, and ask again. Or ask the game's support."
            ),
            onward=SIGN_IN,
        )


urlpatterns = [
    re_path(r"^account/forgot/?$", ForgotPage.as_view(), name="forgot"),
    re_path(r"^account/confirm/?$", ConfirmPage.as_view(), name="confirm"),
    re_path(r"^account/reset/?$", ResetPage.as_view(), name="reset"),
]

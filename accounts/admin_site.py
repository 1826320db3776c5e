"""Django's admin, with our way of signing in."""

import math
import secrets
from copy import copy
from datetime import datetime
from functools import wraps
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin
from django.contrib.admin.forms import AdminAuthenticationForm, AdminPasswordChangeForm
from django.contrib.auth.views import PasswordChangeView
from django.core.exceptions import PermissionDenied
from django.core.validators import MaxLengthValidator
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import lazy
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_otp.plugins.otp_totp.models import TOTPDevice

from accounts.services.auth import passwords, signin
from common import branding
from common.api.problems import messages_of
from common.errors import Problem, RateLimited
from common.text.lookalikes import spelling

LONGEST_LOGIN = 254


class CodeTooSoon(forms.ValidationError):
    """After a wrong code django-otp looks at no other for a while, which doubles each time."""

    def __init__(self, until: datetime) -> None:
        seconds = max(1, math.ceil((until - timezone.now()).total_seconds()))
        if seconds < 120:
            message = gettext("The last code was wrong, so this one was not checked. Try again in %(wait)s s.")
        else:
            message = gettext("The last code was wrong, so this one was not checked. Try again in %(wait)s min.")
        super().__init__(message, params={"wait": seconds if seconds < 120 else math.ceil(seconds / 60)})


class LoginForm(AdminAuthenticationForm):
    code = forms.CharField(
        label=_("One-time code"),
        max_length=10,
        widget=forms.TextInput({"autocomplete": "one-time-code", "inputmode": "numeric"}),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Django checks neither length, and normalising a very long text would hold up the whole process.
        self.fields["username"].validators.append(MaxLengthValidator(LONGEST_LOGIN))
        self.fields["password"].validators.append(MaxLengthValidator(1024))
        if not settings.ADMIN_OTP:
            del self.fields["code"]

    def clean(self) -> dict[str, Any]:
        """A staff password is also a player's, so guesses here and through the API share their limits."""
        if not {"username", "password"} <= self.cleaned_data.keys():
            return self.cleaned_data
        try:
            with signin.guessing(self.cleaned_data["username"]):
                try:
                    return super().clean()
                except CodeTooSoon as error:
                    # The password was right and no code was tried, so this must not leave as a failed guess.
                    too_soon = error
        except RateLimited as problem:
            raise forms.ValidationError(messages_of(problem)) from problem
        raise too_soon

    def confirm_login_allowed(self, user: Any) -> None:
        super().confirm_login_allowed(user)
        if settings.ADMIN_OTP:
            # django-otp slows down wrong codes, and refuses one that has been used.
            with transaction.atomic():
                device = TOTPDevice.objects.select_for_update().filter(user=user, confirmed=True).first()
                if device and (pause := device.verify_is_allowed()[1]):
                    raise CodeTooSoon(pause["locked_until"])
                verified = device and device.verify_token(self.cleaned_data.get("code", "").replace(" ", ""))
            if not verified:
                told = gettext(
                    "The code is wrong. If you have no authenticator app set up, ask a superuser for a link."
                )
                raise forms.ValidationError(told)
            user.otp_device = device


class PasswordForm(AdminPasswordChangeForm):
    """Changes a password as the API does: guesses are limited, and the account's devices are signed out."""

    def clean_old_password(self) -> str:
        try:
            passwords.require_password(self.user, self.cleaned_data["old_password"])
        except Problem as problem:
            raise forms.ValidationError(messages_of(problem)) from problem
        return self.cleaned_data["old_password"]

    def save(self, commit: bool = True) -> Any:
        checked: Any = copy(self.user)
        changed = super().save(commit=False)
        with transaction.atomic():
            if not passwords.is_current(checked, lock=True):
                raise passwords.WrongPassword
            passwords.store(changed)
        return self.user


class PasswordView(PasswordChangeView):
    def form_valid(self, form: Any) -> HttpResponse:
        try:
            return super().form_valid(form)
        except passwords.WrongPassword as problem:
            form.add_error("old_password", messages_of(problem))
            return self.form_invalid(form)


class StaffSite(admin.AdminSite):
    site_header = site_title = lazy(branding.game_name, str)()
    index_title = _("Today")
    enable_nav_sidebar = False
    login_form = LoginForm
    login_template = "admin/login_with_code.html"

    def __init__(self, name: str = "admin") -> None:
        super().__init__(name)
        self.disable_action("delete_selected")

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        return super().each_context(request) | {"once": secrets.token_urlsafe()}

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        """Django's own 403 is a bare heading."""

        @wraps(view)
        def explaining(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            try:
                return view(request, *args, **kwargs)
            except PermissionDenied:
                context = self.each_context(request) | {"title": gettext("Forbidden")}
                return render(request, "admin/forbidden.html", context, status=403)

        return super().admin_view(explaining, cacheable)

    def password_change(self, request: Any, extra_context: dict[str, Any] | None = None) -> Any:
        done, context = reverse("admin:password_change_done"), self.each_context(request)
        return PasswordView.as_view(form_class=PasswordForm, success_url=done, extra_context=context)(request)

    def has_permission(self, request: Any) -> bool:
        return super().has_permission(request) and (not settings.ADMIN_OTP or request.user.is_verified())


def attempted_username(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """For django-axes: every spelling of a username shares one count."""
    return spelling(((credentials or request.POST).get("username") or "")[:LONGEST_LOGIN])


def locked_out(request: HttpRequest, *context: Any) -> HttpResponse:
    message = gettext("Too many wrong passwords. Try again in 15 minutes.")
    page = {"view": {"heading": gettext("Locked out")}, "message": message}
    response = render(request, "accounts/page.html", page, status=429)
    response["Retry-After"] = int(settings.AXES_COOLOFF_TIME.total_seconds())
    return response

"""Where a staff member sets up an authenticator app. The link alone shows no secret: it takes their password too."""

from base64 import b32encode
from typing import Any

import segno
from django import forms
from django.contrib import admin, auth
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.admin_site import LoginForm
from accounts.pages import password_field
from accounts.services.auth import authenticators, links, passwords
from common.api.problems import messages_of
from common.errors import Problem


class PasswordForm(forms.Form):
    password = password_field(_("Your password"), "current-password")


class CodeForm(forms.Form):
    # The secret. Whoever posts it has given the password, and may be shown it again.
    key = forms.CharField(widget=forms.HiddenInput)
    code = LoginForm.base_fields["code"]


def enroll(request: HttpRequest) -> HttpResponse:
    token = request.GET.get("token", "")
    try:
        member = links.owner_of(token, "enroll")
        if not (member.is_staff and member.is_active):
            raise links.BadToken
    except links.BadToken as problem:
        return _page(request, {"refusal": messages_of(problem)[0]}, 400)
    device = authenticators.draft(member, token)
    if constant_time_compare(request.POST.get("key", ""), device.key):
        return _check_code(request, token, device)
    form = PasswordForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            passwords.require_password(member, form.cleaned_data["password"])
        except Problem as problem:
            form.add_error("password", messages_of(problem))
        else:
            return _secret_page(request, device, CodeForm(initial={"key": device.key}))
    return _page(request, {"form": form, "member": member})


def _check_code(request: HttpRequest, token: str, device: Any) -> HttpResponse:
    if (form := CodeForm(request.POST)).is_valid():
        try:
            authenticators.enroll(token, device, form.cleaned_data["code"])
        except Problem as problem:
            form.add_error("code", messages_of(problem))
        else:
            device.user.otp_device = device
            auth.login(request, device.user, "django.contrib.auth.backends.ModelBackend")
            return redirect("admin:index")
    return _secret_page(request, device, form)


def _secret_page(request: HttpRequest, device: Any, form: CodeForm) -> HttpResponse:
    picture = segno.make(device.config_url).svg_data_uri(scale=4, light="white")
    secret = b32encode(device.bin_key).decode()
    return _page(request, {"form": form, "picture": picture, "secret": secret, "url": device.config_url})


def _page(request: HttpRequest, shown: dict[str, Any], status: int = 200) -> HttpResponse:
    context = admin.site.each_context(request) | {"title": gettext("Set up your authenticator app")} | shown
    return render(request, "admin/enroll.html", context, status=status)

"""Where a staff member sets up an authenticator app. The link alone shows no secret: it takes their password too."""

from base64 import b32encode
from typing import Any

import segno
from django import forms
from django.contrib import admin, auth
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import Player
from accounts.pages import password_field
from accounts.services.auth import authenticators, links, passwords
from common.api.problems import messages_of
from common.errors import Problem

# How long the page with the secret stays good, in seconds.
_SCANNING = 3600


class PasswordForm(forms.Form):
    password = password_field(_("Your password"), "current-password")


class CodeForm(forms.Form):
    # The new secret, signed, which shows that the password was given.
    draft = forms.CharField(widget=forms.HiddenInput, max_length=300)
    code = forms.CharField(
        label=_("One-time code"),
        max_length=10,
        widget=forms.TextInput({"autocomplete": "one-time-code", "inputmode": "numeric"}),
    )


def enroll(request: HttpRequest) -> HttpResponse:
    token = request.GET.get("token", "")
    try:
        member = links.owner_of(token, "enroll")
        if not (member.is_staff and member.is_active):
            raise links.BadToken
    except links.BadToken as problem:
        return _page(request, {"refusal": messages_of(problem)[0]}, 400)
    if "draft" in request.POST:
        return _check_code(request, token, member)
    form = PasswordForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            passwords.require_password(member, form.cleaned_data["password"])
        except Problem as problem:
            form.add_error("password", messages_of(problem))
        else:
            device = authenticators.draft(member)
            return _secret_page(request, device, CodeForm(initial={"draft": _signer(token, member).sign(device.key)}))
    return _page(request, {"form": form, "member": member})


def _signer(token: str, member: Player) -> signing.TimestampSigner:
    return signing.TimestampSigner(salt=f"{token} {member.password}")


def _check_code(request: HttpRequest, token: str, member: Player) -> HttpResponse:
    form, device = CodeForm(request.POST), authenticators.draft(member)
    try:
        device.key = _signer(token, member).unsign(request.POST["draft"], _SCANNING)
    except signing.BadSignature:
        return redirect(request.get_full_path())
    if form.is_valid():
        try:
            authenticators.enroll(token, device, form.cleaned_data["code"])
        except Problem as problem:
            form.add_error("code", messages_of(problem))
        else:
            member.otp_device = device  # type: ignore[attr-defined]
            auth.login(request, member, "django.contrib.auth.backends.ModelBackend")
            return redirect("admin:index")
    return _secret_page(request, device, form)


def _secret_page(request: HttpRequest, device: Any, form: CodeForm) -> HttpResponse:
    picture = segno.make(device.config_url).svg_data_uri(scale=4, light="white")
    secret = b32encode(device.bin_key).decode()
    return _page(request, {"form": form, "picture": picture, "secret": secret, "url": device.config_url})


def _page(request: HttpRequest, shown: dict[str, Any], status: int = 200) -> HttpResponse:
    context = admin.site.each_context(request) | {"title": gettext("Set up your authenticator app")} | shown
    return render(request, "admin/enroll.html", context, status=status)

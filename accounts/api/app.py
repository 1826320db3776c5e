"""What an app asks first."""

from django.conf import settings
from django.http import HttpResponse
from django.utils.translation import get_language
from rest_framework import serializers
from rest_framework.request import Request

from accounts.api.base import IGNORING_TOKENS, PublicView
from accounts.notices.push import registering
from accounts.services import app_settings
from common import branding, times
from common.api.fields import Shape, Text
from common.api.parsing import Json
from common.api.schema import operation
from common.api.views import answer
from common.text import languages


class MinVersions(Shape):
    android = Text(required=False, help_text="Such as `1.4.0`. Absent if Android has no minimum.")
    ios = Text(required=False, help_text="Such as `1.4.0`. Absent if iOS has no minimum.")


class Announcement(Shape):
    text = Text(help_text="Plain text, in the language of `Accept-Language` if the staff wrote it in that language.")
    until = serializers.DateTimeField(allow_null=True, help_text="When to stop showing it. Null if it has no end.")


class Links(Shape):
    """URLs for the app to link to. Each is absent unless the staff have set it."""

    privacy = Text(required=False, help_text="The privacy policy.")
    terms = Text(required=False, help_text="The terms of use.")
    support = Text(required=False, help_text="Where players can get help.")
    android = Text(required=False, help_text="The Android app's page in its store.")
    ios = Text(required=False, help_text="The iOS app's page in its store.")


class AppInfo(Shape):
    """What this server is called and what it supports. `GET /app` answers with this."""

    name = Text(help_text="The name of the game.")
    bot_name = Text(help_text="The name that the bot plays under.")
    now = serializers.DateTimeField(help_text="The server's time.")
    min_versions = MinVersions(
        help_text="The oldest app version that the server accepts on each platform. An app that sends an older "
        "`X-App-Version` gets 403 `app_outdated`."
    )
    notice = Announcement(
        allow_null=True, help_text="An announcement from the staff, to show to everyone. Null if there is none."
    )
    links = Links()
    terms_version = Text(
        allow_null=True,
        help_text="The current version of the terms of use. If the player's `accepted_terms` differs, ask them to "
        "accept the terms, and then send this value as `accepted_terms` in `PATCH /me`. Null if the staff have set "
        "no version.",
    )
    mail = serializers.BooleanField(
        help_text="Whether the server sends email. If false, do not offer to confirm an email address or reset a "
        "password."
    )
    oidc_providers = serializers.ListField(
        child=Text(),
        help_text="The values that `POST /auth/oidc` takes as `provider`, such as `apple`. Offer a sign-in button "
        "for each.",
    )
    push_services = serializers.ListField(
        child=Text(),
        help_text="The values that `PUT /me/push` takes as `service`. Empty if the server sends no pushes.",
    )
    web_push_key = Text(
        allow_null=True,
        help_text="The `applicationServerKey` with which a browser subscribes to Web Push. Null if Web Push is off.",
    )
    languages = serializers.ListField(
        child=Text(), help_text="The languages that the server can answer in, as tags such as `pt-BR`."
    )
    reactions = serializers.ListField(
        child=Text(),
        help_text="The values that `POST /matches/{id}/react` takes. Your app supplies their words or pictures.",
    )
    sandbox = serializers.BooleanField(help_text="True on a server for tests, which loses all its data when it stops.")


class AppView(PublicView):
    authentication_classes = IGNORING_TOKENS
    open_to_old_apps = True

    @operation("getApp", "What an app needs to know at its start", tag="app", answers=AppInfo)
    def get(self, request: Request) -> HttpResponse:
        """Tells an app what this server supports, and which app versions it accepts. It needs no token, and an outdated
        app can call it too. With a token, call `GET /me/home` instead, which includes this answer.
        """
        return answer(app_info())


def app_info() -> Json:
    return {
        "name": branding.game_name(),
        "bot_name": branding.bot_name(),
        "now": times.stamp(times.now()),
        "min_versions": app_settings.min_versions(),
        "notice": _notice(),
        "links": app_settings.links(),
        "terms_version": app_settings.current().terms_version or None,
        "mail": settings.SENDS_MAIL,
        "oidc_providers": [*settings.OIDC_PROVIDERS],
        "push_services": [*settings.PUSH],
        "web_push_key": registering.web_push_key(),
        "languages": languages.tags(),
        "reactions": app_settings.REACTIONS,
        "sandbox": settings.SANDBOX,
    }


def _notice() -> Json | None:
    stored = app_settings.current()
    text = (stored.notice_pt if get_language() == "pt-br" else "") or stored.notice_en or stored.notice_pt
    until = stored.notice_until
    return (
        {"text": text, "until": until and times.stamp(until)} if text and not (until and until <= times.now()) else None
    )

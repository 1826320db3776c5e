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
    android = Text(required=False)
    ios = Text(required=False)


class Announcement(Shape):
    text = Text(help_text="In the language that `Accept-Language` asks for, if the staff wrote it in that one.")
    until = serializers.DateTimeField(allow_null=True)


class Links(Shape):
    privacy = Text(required=False)
    terms = Text(required=False)
    support = Text(required=False)
    android = Text(required=False, help_text="The app's page in its store.")
    ios = Text(required=False, help_text="The app's page in its store.")


class AppInfo(Shape):
    name = Text(help_text="The game's.")
    bot_name = Text()
    now = serializers.DateTimeField()
    min_versions = MinVersions(help_text="An older app that sends `X-App-Version` gets `app_outdated`.")
    notice = Announcement(allow_null=True)
    links = Links()
    terms_version = Text(allow_null=True, help_text="Ask the player to accept, if `accepted_terms` is another one.")
    mail = serializers.BooleanField(help_text="If false, the site sends no confirmations or password resets.")
    oidc_providers = serializers.ListField(child=Text())
    push_services = serializers.ListField(child=Text(), help_text="Those that `PUT /me/push` takes.")
    web_push_key = Text(allow_null=True, help_text="The `applicationServerKey` for a browser's subscription.")
    languages = serializers.ListField(child=Text(), help_text="Those that the server speaks, such as `pt-BR`.")
    reactions = serializers.ListField(child=Text(), help_text="Those that `POST /matches/{id}/react` takes.")
    sandbox = serializers.BooleanField(help_text="Whether this is a server for tests, which keeps nothing.")


class AppView(PublicView):
    authentication_classes = IGNORING_TOKENS
    open_to_old_apps = True

    @operation("getApp", "What an app needs to know at its start", tag="app", answers=AppInfo)
    def get(self, request: Request) -> HttpResponse:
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

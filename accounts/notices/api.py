"""The inbox's routes."""

from functools import partial
from typing import Any

from django.http import HttpResponse
from rest_framework import serializers
from rest_framework.request import Request

from accounts.api.base import PlayerView
from accounts.notices import inbox, types
from accounts.notices.push.api import PushView
from common.api.fields import Choice, Id, Shape, Text
from common.api.paging import PageQuery, newest_first
from common.api.routes import route
from common.api.schema import operation
from common.api.views import answer
from common.text import languages

TAG = "notices"


class InboxType(Choice):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(types.names(lambda type: type.in_inbox), **kwargs)


class Notice(Shape):
    id = Id()
    type = InboxType()
    at = serializers.DateTimeField()
    read = serializers.BooleanField()
    title = Text(help_text="Plain text, in the language of `Accept-Language` or else the player's.")
    text = Text()
    player = Id(allow_null=True, help_text="Whom it is from, or about.")
    match = Id(allow_null=True)
    contest = Id(allow_null=True)


class InboxPage(Shape):
    results = Notice(many=True)
    next = serializers.URLField(allow_null=True)
    unread = serializers.IntegerField(help_text="In the whole inbox.")


class Reading(Shape):
    until = Id(required=False, help_text="The newest notice to mark. Without it, all are marked.")


class InboxView(PlayerView):
    open_to_the_banned = ("GET", "HEAD")

    @operation("listInbox", "My notices, newest first", tag=TAG, parameters=[PageQuery], answers=InboxPage)
    def get(self, request: Request) -> HttpResponse:
        """They are kept for 90 days."""
        player, query = self.signed_in().player, self.read_query(PageQuery)
        show = partial(inbox.show, language=languages.asked_for(request.headers.get("Accept-Language", "")))
        return answer(newest_first(request, query, inbox.of(player), show) | {"unread": inbox.unread(player)})


class ReadView(PlayerView):
    open_to_the_banned = ("POST",)

    @operation("readInbox", "Mark my notices as read", tag=TAG, body=Reading, status=204)
    def post(self, request: Request) -> HttpResponse:
        inbox.mark_read(self.signed_in().player, **self.read_body(Reading))
        return answer(status=204)


urlpatterns = [route("me/inbox", InboxView), route("me/inbox/read", ReadView), route("me/push", PushView)]

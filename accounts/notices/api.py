"""The routes of the inbox, and those by which a device asks for pushes."""

from functools import partial
from operator import attrgetter
from typing import Any

from django.http import HttpResponse
from rest_framework import serializers
from rest_framework.request import Request

from accounts.api.base import PlayerView
from accounts.models import Device
from accounts.models.access import PUSH_SERVICES
from accounts.notices import inbox, types
from accounts.notices.push import registering
from accounts.services import push_tokens
from common.api.fields import Choice, Id, Shape, Text
from common.api.paging import PageQuery, read_by_time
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
    read = serializers.BooleanField(help_text="Also true once it is resolved.")
    resolved = serializers.BooleanField(
        help_text="What it asks has been answered, withdrawn or is over. `text` then says which."
    )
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
        page = read_by_time(request, query, partial(inbox.page, player), show, attrgetter("notice.at", "id"))
        is_whole = "cursor" not in query and not page["next"]
        unread = sum(not notice["read"] for notice in page["results"]) if is_whole else inbox.unread(player)
        return answer(page | {"unread": unread})


class ReadView(PlayerView):
    open_to_the_banned = ("POST",)

    @operation("readInbox", "Mark my notices as read", tag=TAG, body=Reading, status=204)
    def post(self, request: Request) -> HttpResponse:
        inbox.mark_read(self.signed_in().player, **self.read_body(Reading))
        return answer(status=204)


class PushKeys(Shape):
    p256dh = Text(max_length=200)
    auth = Text(max_length=200)


class PushRegistration(Shape):
    service = Choice(PUSH_SERVICES, help_text="One of the `push_services` in `GET /app`.")
    token = Text(
        max_length=4096,
        help_text="Apple's device token in hex, Firebase's token or installation id, or a subscription's endpoint.",
    )
    keys = PushKeys(required=False, help_text="For `web`: the subscription's.")


class PushView(PlayerView):
    open_to_the_banned = ("DELETE",)

    @operation("registerPush", "Have my notices pushed to this device", tag=TAG, body=PushRegistration, status=204)
    def put(self, request: Request) -> HttpResponse:
        """Call it at every start of the app. Any other device that had the token loses it."""
        registering.register(self.signed_in(), **self.read_body(PushRegistration))
        return answer(status=204)

    @operation("unregisterPush", "Stop pushing to this device", tag=TAG, status=204)
    def delete(self, request: Request) -> HttpResponse:
        push_tokens.unregister(Device.objects.filter(id=self.signed_in_without_body().device))
        return answer(status=204)


urlpatterns = [route("me/inbox", InboxView), route("me/inbox/read", ReadView), route("me/push", PushView)]

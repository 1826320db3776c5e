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
from common.api.schema import SOME_ID, next_page, operation
from common.api.views import answer
from common.text import languages

TAG = "notices"


class InboxType(Choice):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(types.names(lambda type: type.in_inbox), **kwargs)


class Notice(Shape):
    """A message in one player's inbox."""

    id = Id()
    type = InboxType(
        help_text="What happened. Use it to choose an icon, or the screen to open. You can show `title` and `text` "
        "for any type, even one that you do not know."
    )
    at = serializers.DateTimeField(help_text="When it happened.")
    read = serializers.BooleanField(
        help_text="True once the notice is marked with `POST /me/inbox/read`, or is `resolved`."
    )
    resolved = serializers.BooleanField(
        help_text="True once the notice no longer applies: for example, its challenge or friend request was answered "
        "or withdrawn. `text` then says what happened. Hide any Accept and Decline buttons."
    )
    title = Text(
        help_text="A heading in plain text, in the language of `Accept-Language`, or else in the player's language."
    )
    text = Text(help_text="The message in plain text, in the same language as `title`.")
    player = Id(
        allow_null=True, help_text="The id of the player whom the notice is from or about. Null if there is none."
    )
    match = Id(allow_null=True, help_text="The id of the match that the notice is about. Null if there is none.")
    contest = Id(allow_null=True, help_text="The id of the contest that the notice is about. Null if there is none.")


class InboxPage(Shape):
    results = Notice(many=True)
    next = next_page()
    unread = serializers.IntegerField(
        help_text="The number of unread notices in the whole inbox, not only on this page."
    )


class Reading(Shape):
    until = Id(
        required=False,
        help_text="The id of the newest notice that the player has seen. That notice and all older ones are marked. "
        "Without it, every notice is marked.",
    )


class InboxView(PlayerView):
    open_to_the_banned = ("GET", "HEAD")

    @operation("listInbox", "My notices, newest first", tag=TAG, parameters=[PageQuery], answers=InboxPage)
    def get(self, request: Request) -> HttpResponse:
        """Lists the caller's notices of the last 90 days, such as challenges, friend requests and results. Listing them
        does not mark them as read. New notices also arrive on the socket `/ws/v1/me`.
        """
        player, query = self.signed_in().player, self.read_query(PageQuery)
        show = partial(inbox.show, language=languages.asked_for(request.headers.get("Accept-Language", "")))
        page = read_by_time(request, query, partial(inbox.page, player), show, attrgetter("notice.at", "id"))
        is_whole = "cursor" not in query and not page["next"]
        unread = sum(not notice["read"] for notice in page["results"]) if is_whole else inbox.unread(player)
        return answer(page | {"unread": unread})


class ReadView(PlayerView):
    open_to_the_banned = ("POST",)

    @operation(
        "readInbox",
        "Mark my notices as read",
        tag=TAG,
        body=Reading,
        status=204,
        examples={"Up to one notice": {"until": SOME_ID}, "All": {}},
    )
    def post(self, request: Request) -> HttpResponse:
        """Marks notices as read, on all of the player's devices. Send `until`, so that a notice that has only just
        arrived stays unread.
        """
        inbox.mark_read(self.signed_in().player, **self.read_body(Reading))
        return answer(status=204)


class PushKeys(Shape):
    p256dh = Text(max_length=200, help_text="The subscription's public key, in base64url.")
    auth = Text(max_length=200, help_text="The subscription's authentication secret, in base64url.")


class PushRegistration(Shape):
    service = Choice(
        PUSH_SERVICES,
        help_text="One of the `push_services` in `GET /app`: `apns` for Apple, `fcm` for Firebase, or `web` for a "
        "browser. An Apple development build sends `apns_sandbox` if that is listed, and otherwise `apns`.",
    )
    token = Text(
        max_length=4096,
        help_text="For Apple, the device token in hex. For Firebase, the registration token or installation id. For "
        "`web`, the subscription's `endpoint`.",
    )
    keys = PushKeys(
        required=False,
        help_text="The `keys` from the browser's `PushSubscription.toJSON()`. Required for `web`, and refused for "
        "the other services.",
    )


class PushView(PlayerView):
    open_to_the_banned = ("DELETE",)

    @operation(
        "registerPush",
        "Have my notices pushed to this device",
        tag=TAG,
        body=PushRegistration,
        status=204,
        examples={
            "iOS": {"service": "apns", "token": "APNS_TOKEN"},
            "Android": {"service": "fcm", "token": "FCM_TOKEN"},
            "Browser": {
                "service": "web",
                "token": "ENDPOINT_URL",
                "keys": {"p256dh": "PUBLIC_KEY", "auth": "AUTH_SECRET"},
            },
        },
    )
    def put(self, request: Request) -> HttpResponse:
        """Registers this device for push notifications. Call it each time the app starts, because push tokens change.
        If another device had registered the same push token, that registration ends.

        Errors: 400 `invalid` naming `service` if the server is not set up for that service.
        """
        registering.register(self.signed_in(), **self.read_body(PushRegistration))
        return answer(status=204)

    @operation("unregisterPush", "Stop pushing to this device", tag=TAG, status=204)
    def delete(self, request: Request) -> HttpResponse:
        """Ends this device's registration for push notifications. Notices still reach the inbox. Signing out ends the
        registration too.
        """
        push_tokens.unregister(Device.objects.filter(id=self.signed_in_without_body().device))
        return answer(status=204)


urlpatterns = [route("me/inbox", InboxView), route("me/inbox/read", ReadView), route("me/push", PushView)]

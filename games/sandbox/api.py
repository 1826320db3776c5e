"""The routes under `/sandbox`."""

import threading
from datetime import timedelta
from typing import Any

from django.http import HttpResponse
from rest_framework import serializers
from rest_framework.request import Request

from accounts.api.base import IGNORING_TOKENS, PublicView
from common import times
from common.api.fields import Id, Integer, List, Shape
from common.api.routes import route
from common.api.views import answer
from common.runtime import lanes
from games.sandbox import fast_forward, loaded_dice, mail
from games.studio import keys

MOST_ROLLS = 1000
MOST_SECONDS = 366 * 24 * 3600


class Seconds(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        if type(data) not in (int, float):
            self.fail("invalid")
        return data


class NextRolls(Shape):
    match = Id()
    rolls = List(MOST_ROLLS, child=List(2, min_length=1, child=Integer(min_value=1, max_value=6)))


class Jump(Shape):
    seconds = Seconds(min_value=0, max_value=MOST_SECONDS)


class SandboxView(PublicView):
    authentication_classes = IGNORING_TOKENS
    open_to_old_apps = True
    lane = lanes.SLOW


class KeyView(SandboxView):
    _key, _lock = "", threading.Lock()

    def get(self, request: Request) -> HttpResponse:
        with self._lock:
            if not keys.find(KeyView._key):
                KeyView._key = keys.create("sandbox", can_write=True)[1]
        return answer({"now": times.stamp(times.now()), "key": self._key})


class DiceView(SandboxView):
    def post(self, request: Request) -> HttpResponse:
        body = self.read_body(NextRolls)
        loaded_dice.load(body["match"], body["rolls"])
        return answer(status=204)


class ClockView(SandboxView):
    def post(self, request: Request) -> HttpResponse:
        fast_forward.by(timedelta(seconds=self.read_body(Jump)["seconds"]))
        return answer({"now": times.stamp(times.now())})


class MailView(SandboxView):
    def get(self, request: Request) -> HttpResponse:
        return answer({"results": mail.newest_first()})


urlpatterns = [
    route("sandbox", KeyView),
    route("sandbox/dice", DiceView),
    route("sandbox/clock", ClockView),
    route("sandbox/mail", MailView),
]

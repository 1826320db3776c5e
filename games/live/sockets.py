"""What every socket does: sign in, answer errors as frames, and close with a reason."""

import math
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, TypeVar

from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.utils.translation import gettext_noop

from accounts.services import app_settings
from accounts.services.auth import devices
from accounts.services.auth.devices import Caller
from common import context, limits, request_log
from common.api.parsing import MAX_BYTES, Json, parse_json
from common.api.problems import as_problem
from common.errors import Invalid, Malformed, NotFound, Overloaded, Problem, RateLimited, TooLarge, Unauthenticated
from common.limits import requests
from common.runtime import lanes
from common.runtime.shares import Owner
from common.runtime.threads import Rank
from common.text import languages
from games.live.hub import hub
from games.live.retries import Retries
from games.live.send_queue import PUSH_EXTENSION, Send, SendQueue

T = TypeVar("T")


class Socket(AsyncWebsocketConsumer):
    caller: Caller | None = None
    owner: Owner
    address = ""
    # For the log, since a path is the caller's text.
    route = "unknown"
    # For a socket that a client can do without for a while.
    retries: Retries | None = None
    _frames = 0
    _frames_until = 0.0

    async def __call__(self, scope: Json, receive: Any, send: Send) -> None:
        # Channels' own loop makes a task and visits the database thread for every frame. Nothing here needs either.
        self.scope, self.base_send = scope, send
        extensions = scope.get("extensions") or {}
        push, self.has_left = extensions.get(PUSH_EXTENSION), extensions.get(context.HAS_LEFT_EXTENSION)
        self.send_queue = SendQueue(send, languages.preferred(self.header(b"accept-language") or ""), push)
        context.address.set(address := requests.address_of(scope))
        context.begin(dict(scope["headers"]).get(b"x-request-id"))
        self.address = address
        if settings.LOG_ADDRESSES:
            subject = scope["url_route"]["kwargs"].get("id")
            fields = {"method": "SOCKET", "route": self.route, "id": subject}
            request_log.write(scope, f"SOCKET {self.route} {subject or '-'}", fields)
        try:
            while (message := await receive())["type"] != "websocket.disconnect":
                if message["type"] == "websocket.connect":
                    await self.connect()
                elif not self.send_queue.closed:
                    await self.receive(message.get("text"), message.get("bytes"))
        finally:
            self.send_queue.discard()
            hub.unregister(self)
            self.leave()

    async def enter(self) -> None:
        """Send the first frame. Raising refuses the client."""
        raise NotImplementedError

    def leave(self) -> None:
        """Undo `enter`, however far it got."""

    async def obey(self, frame: Json) -> None:
        raise Invalid({"type": [gettext_noop("This socket takes no commands.")]})

    def heartbeat(self) -> None:
        """Break a long silence."""

    def header(self, name: bytes) -> str | None:
        return next((value.decode("latin-1") for key, value in self.scope["headers"] if key == name), None)

    async def connect(self) -> None:
        # A refusal before accepting could carry no reason.
        await self.accept("bearer" if "bearer" in self.scope.get("subprotocols", ()) else None)
        try:
            await self._sign_in()
            hub.register(self)
            await self.enter()
        except Overloaded as refusal:
            self.send_queue.close(self.retries.put_off(refusal) if self.retries else refusal)
        except Exception as error:
            self.send_queue.close(as_problem(error))

    async def _sign_in(self) -> None:
        token = self._token()
        self.owner = requests.admit(self.address, token)
        if (version := self.header(b"x-app-version")) is not None:
            await self.run(app_settings.check_version, version)
        if token is not None:
            try:
                self.caller = caller = await self.run(devices.authenticate, token)
            except Unauthenticated:
                requests.count_refused_token(self.owner)
                raise
            requests.remember(token, caller.player)
            self.owner = Owner(self.address, caller.player)
            if note_account := (self.scope.get("extensions") or {}).get(context.ACCOUNT_EXTENSION):
                note_account(caller.player)

    def run(self, work: Callable[..., T], *args: Any, rank: Rank = Rank.OTHER, **options: Any) -> Awaitable[T]:
        """`lanes.run`, as this client's work."""
        rank = requests.rank_for(self.owner.account, rank)
        return lanes.run(work, *args, rank=rank, has_left=self.has_left, owner=self.owner, **options)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if len(bytes_data or (text_data or "").encode()) > MAX_BYTES:
            self.send_queue.close(TooLarge())
            return
        if wait := self._count_frame():
            self.send_queue.close(RateLimited(wait))
            return
        frame = None
        try:
            if text_data is None:
                raise Malformed(gettext_noop("Send JSON in text frames, not binary ones."))
            if not isinstance(frame := parse_json(text_data), dict):
                raise Invalid({"body": [gettext_noop("Must be a JSON object.")]})
            await self.obey(frame)
        except Exception as error:
            self.refuse(frame, as_problem(error))

    def refuse(self, frame: Any, problem: Problem) -> None:
        frame_id = frame.get("id") if isinstance(frame, dict) else None
        self.send_queue.put_error(problem, id=frame_id if isinstance(frame_id, str) else None)

    def _count_frame(self) -> int:
        """The seconds to wait, if this frame is one too many. Commands have a lower limit, which closes nothing."""
        if (now := time.monotonic()) > self._frames_until:
            self._frames, self._frames_until = 0, now + limits.FRAMES.seconds
        self._frames += 1
        return math.ceil(self._frames_until - now) if settings.RATE_LIMITS and self._frames > limits.FRAMES.most else 0

    def _token(self) -> str | None:
        """One that is malformed is given as an empty one, so that it is counted before it is refused."""
        if (authorization := self.header(b"authorization")) is not None:
            with suppress(Unauthenticated):
                return devices.bearer_token(authorization)
            return ""
        offered = self.scope.get("subprotocols", ())
        return next((protocol for protocol in offered if protocol != "bearer"), "") if "bearer" in offered else None


class UnknownSocket(Socket):
    async def enter(self) -> None:
        raise NotFound

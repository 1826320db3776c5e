"""Send each connection to its handler, and start and stop the work that goes on in the background."""

import gc

from django.conf import settings

from common.api.parsing import Json
from common.runtime import tasks
from common.runtime.bus import bus
from common.runtime.jobs import kinds, scheduler
from config.files import StaticFiles
from config.http import HttpApplication, Receive, Send
from config.peers import Peers
from config.socket_urls import router
from games.contests import live as contests
from games.live.clock import Clock
from games.live.hub import hub
from games.live.player_socket import player_sockets
from games.live.presence import tracker


class Application:
    def __init__(self) -> None:
        self.http = HttpApplication()
        self.static = StaticFiles(self.http)
        self._clock = Clock()
        self._started = False

    async def start(self) -> None:
        self._started = True
        for part in (bus, hub, tracker, player_sockets, Peers()):
            part.start()
        contests.start()
        # What start-up made lives for ever, so the collector need not look at it again.
        gc.freeze()
        gc.set_threshold(10_000)
        await self._clock.start()
        tasks.spawn(scheduler.run(first=kinds.schedule_periodic))

    def stop(self) -> None:
        self._clock.stop()
        hub.stop()

    async def __call__(self, scope: Json, receive: Receive, send: Send) -> None:
        # Daphne has no lifespan events, so under its own command line the first connection starts things.
        if not self._started:
            await self.start()
        if scope["type"] == "http":
            handler = self.static if scope["path"].startswith(settings.STATIC_URL) else self.http
            await handler(scope, receive, send)
        elif scope["type"] == "websocket":
            await router(scope, receive, send)
        else:
            await receive()
            await send({"type": "lifespan.startup.complete"})
            await receive()
            self.stop()
            await send({"type": "lifespan.shutdown.complete"})

"""Serve the static files, from where they are installed, so that there is nothing to collect."""

from typing import Any

from django.conf import settings
from django.contrib.staticfiles import finders
from servestatic import ServeStaticASGI

from common import limits
from common.api.parsing import Json
from common.errors import RateLimited
from common.limits import requests
from common.runtime.shares import Owner, Place
from common.runtime.threads import Lane, Rank
from config.http import HttpApplication, Receive, Send, has_left_of, send_refusal

# Only for its shares. ServeStatic has threads of its own, and would read a thousand files at once.
_READING = Lane("files", 0, quick=True)


class StaticFiles:
    def __init__(self, otherwise: HttpApplication) -> None:
        self._files: Any = ServeStaticASGI(otherwise, autorefresh=settings.DEBUG)
        # As in Django, the first app that has a path wins. In ServeStatic, that is the last folder to be added.
        for storage in reversed(finders.AppDirectoriesFinder().storages.values()):
            self._files.add_files(storage.location, prefix=settings.STATIC_URL)
        if studios := finders.FileSystemFinder().locations:
            # These come first. They may be edited while we run, so they are looked up for each request.
            self._files = ServeStaticASGI(self._files, autorefresh=True)
            for prefix, folder in reversed(studios):
                self._files.add_files(folder, prefix=settings.STATIC_URL + prefix)

    async def __call__(self, scope: Json, receive: Receive, send: Send) -> None:
        try:
            limits.FILES.hit(address := requests.address_of(scope))
        except RateLimited as problem:
            return await send_refusal(problem, scope, send)
        place = Place(Owner(address), _READING, Rank.OTHER)

        async def send_part(message: Json) -> None:
            """A client that reads slowly keeps no place meanwhile."""
            if message["type"] == "http.response.body":
                place.leave()
            await send(message)
            if message.get("more_body"):
                await place.take()

        try:
            await place.take()
            if not has_left_of(scope)():
                await self._files(scope, receive, send_part)
        finally:
            place.leave()

"""The frames on their way to one client."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import orjson

from common import metrics
from common.api.problems import problem_in
from common.errors import Problem, TooSlow

Send = Callable[[dict[str, Any]], Awaitable[None]]
# Characters that may wait behind the frame being written. The frames are shared with other watchers.
MAX_BACKLOG = 512 * 1024
# An ASGI extension of our server: a function that sends a frame without a task, and says whether it could.
PUSH_EXTENSION = "shutthebox.push"


def encode(frame: dict[str, Any]) -> str:
    return orjson.dumps(frame).decode()


class SendQueue:
    """Putting a frame never waits, so a slow client delays nobody else."""

    __slots__ = ("_backlog", "_close_code", "_frames", "_push", "_send", "_writer", "closed", "language", "last_put")

    def __init__(self, send: Send, language: str, push: Callable[[str], bool] | None = None) -> None:
        self._send, self._push = send, push
        self._frames: list[str] = []
        self._backlog = 0
        self._close_code: int | None = None
        self._writer: asyncio.Task[None] | None = None
        self.language = language
        self.closed = False
        self.last_put = time.monotonic()

    def put(self, frame: str) -> None:
        self.last_put = time.monotonic()
        if self.closed or (self._writer is None and self._push and self._push(frame)):
            return
        if self._backlog > MAX_BACKLOG:
            self._frames.clear()
            self._backlog = 0
            self.close(TooSlow())
            return
        # One frame may be large, such as a long match's whole history, without the client being slow.
        self._backlog += min(len(frame), MAX_BACKLOG // 2)
        self._frames.append(frame)
        self._start_writing()

    def put_error(self, problem: Problem, **fields: Any) -> None:
        self.put(encode({"type": "error", **fields, "error": problem_in(self.language, problem)}))

    def close(self, problem: Problem) -> None:
        """Say why, after the frames that are waiting, and close."""
        if not self.closed:
            self._backlog = 0
            self.put_error(problem)
            self.closed, self._close_code = True, 4000 + problem.status
            metrics.CLOSES.labels(self._close_code).inc()
            self._start_writing()

    def discard(self) -> None:
        """The client has gone."""
        self.closed = True
        if self._writer:
            self._writer.cancel()

    def _start_writing(self) -> None:
        if self._writer is None:
            self._writer = asyncio.create_task(self._write())

    async def _write(self) -> None:
        # Some servers raise when the client has just gone. Its consumer hears of that by itself.
        with suppress(OSError, RuntimeError):
            while self._frames:
                frame = self._frames.pop(0)
                self._backlog -= min(len(frame), MAX_BACKLOG // 2)
                await self._send({"type": "websocket.send", "text": frame})
            if self._close_code:
                await self._send({"type": "websocket.close", "code": self._close_code})
        self._writer = None

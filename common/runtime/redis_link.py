"""Carry the bus's messages to and from other processes, over Redis publish/subscribe."""

import asyncio
import logging
import secrets
from collections.abc import Callable, Collection
from typing import Any

from redis.asyncio import ConnectionPool
from redis.exceptions import RedisError

from common import metrics

log = logging.getLogger(__name__)
PREFIX = "stb:"
PING_SECONDS = 2
RETRY_SECONDS = 0.5

Command = tuple[str, ...]


class RedisLink:
    """Nothing here makes a caller wait or fail. While Redis is away, messages are dropped.

    Each subscription, and each renewal of it after a break, is reported as an empty message.
    """

    def __init__(self, url: str, topics: Collection[str], deliver: Callable[[str, str], None]) -> None:
        self._pool = ConnectionPool.from_url(
            url, protocol=2, decode_responses=True, socket_connect_timeout=2, socket_timeout=3 * PING_SECONDS
        )
        # Channels ignore the database's number, so the name keeps apart two sites that share a Redis.
        number = int(self._pool.connection_kwargs.get("db", 0))
        self._prefix = f"db{number}:{PREFIX}" if number else PREFIX
        self._topics, self._deliver = topics, deliver
        # Marks our own messages, which the bus has already delivered here.
        self._mark = secrets.token_hex(4)
        self._subscribing: list[Command] = []
        self._publishing: list[Command] = []
        self._has_work = asyncio.Event()
        self.connected = False

    def subscribe(self, topic: str) -> None:
        self._queue(self._subscribing, ("SUBSCRIBE", self._prefix + topic))

    def unsubscribe(self, topic: str) -> None:
        self._queue(self._subscribing, ("UNSUBSCRIBE", self._prefix + topic))

    def publish(self, topic: str, message: str) -> None:
        self._queue(self._publishing, ("PUBLISH", self._prefix + topic, self._mark + message))

    def _queue(self, commands: list[Command], command: Command) -> None:
        if self.connected:
            commands.append(command)
            self._has_work.set()

    async def run(self) -> None:
        warned = False
        while True:
            try:
                await self._connect_and_work()
            except* (RedisError, OSError) as failures:
                if self.connected or not warned:
                    log.warning("Redis is away, so watchers follow the database: %s", failures.exceptions[0])
                warned = True
            except* Exception:
                if self.connected or not warned:
                    log.exception("The link to Redis failed, and starts again")
                warned = True
            self.connected = False
            metrics.REDIS.set(0)
            await asyncio.sleep(RETRY_SECONDS)

    async def _connect_and_work(self) -> None:
        listening, telling = self._pool.make_connection(), self._pool.make_connection()
        try:
            await listening.connect()
            await telling.connect()
            log.info("Connected to Redis.")
            metrics.REDIS.set(1)
            self.connected, self._subscribing, self._publishing = True, [], []
            for topic in self._topics:
                self.subscribe(topic)
            async with asyncio.TaskGroup() as group:
                group.create_task(self._read(listening))
                group.create_task(self._write(listening, telling))
                while True:
                    await asyncio.sleep(PING_SECONDS)
                    self._queue(self._subscribing, ("PING",))
        finally:
            await listening.disconnect(nowait=True)
            await telling.disconnect(nowait=True)

    async def _read(self, listening: Any) -> None:
        while True:
            kind, channel, *rest = await listening.read_response()
            if kind == "subscribe":
                self._deliver(channel.removeprefix(self._prefix), "")
            elif kind == "message" and not rest[0].startswith(self._mark):
                self._deliver(channel.removeprefix(self._prefix), rest[0][len(self._mark) :])

    async def _write(self, listening: Any, telling: Any) -> None:
        """Whatever gathered during one round trip goes out together in the next."""
        while True:
            await self._has_work.wait()
            self._has_work.clear()
            subscribing, publishing = self._subscribing, self._publishing
            self._subscribing, self._publishing = [], []
            if subscribing:
                await listening.send_packed_command(listening.pack_commands(subscribing))
            if publishing:
                await telling.send_packed_command(telling.pack_commands(publishing))
                for _ in publishing:
                    await telling.read_response()

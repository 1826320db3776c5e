"""Callers who all ask for something heavy at once, each from an address of their own, and ask again after a 503."""

import json
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from typing import Any, NamedTuple

from websockets.exceptions import WebSocketException

from benchmarks.overload.staging import failures

PATIENCE = 60


class Answer(NamedTuple):
    status: str
    body: bytes = b""
    wait: float = 1


def at_once(count: int, ask: Callable[[int], Answer]) -> tuple[list[bytes], str]:
    """The bodies of those who were served, and in words what became of them all."""
    began, statuses = time.monotonic(), []

    def insist(number: int) -> Answer:
        while True:
            try:
                answer = ask(number)
            except (OSError, HTTPException, WebSocketException) as error:
                answer = Answer("given up" if isinstance(error, TimeoutError) else "lost")
            statuses.append(answer.status)
            if answer.status != "503" or time.monotonic() + answer.wait > began + PATIENCE:
                return answer
            time.sleep(answer.wait)

    with ThreadPoolExecutor(count) as threads:
        served = [answer.body for answer in threads.map(insist, range(count)) if answer.status == "200"]
    failed = failures(Counter(statuses)) or "none failed"
    return served, f"{len(served)} of {count} served in {time.monotonic() - began:.2f} s (of the tries, {failed})"


def request(server: Any, number: int, path: str, body: Any = None, token: str = "") -> Answer:
    headers = _address(number) | {"Content-Type": "application/json"}
    headers |= {"Authorization": f"Bearer {token}"} if token else {}
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE)) as connection:
        connection.request("POST" if body else "GET", f"/api/v1{path}", body and json.dumps(body), headers)
        response = connection.getresponse()
        return Answer(str(response.status), response.read(), float(response.getheader("Retry-After", 1)))


def watch_from_the_start(server: Any, number: int, match: Any) -> Answer:
    with server.api.watch(match, after=0, headers=_address(number), open_timeout=PATIENCE) as socket:
        while len(socket.events) < match["version"]:
            if (frame := socket.read(PATIENCE))["type"] == "error":
                return Answer(str(frame["error"]["status"]), wait=frame["error"].get("retry_after", 1))
    return Answer("200")


def _address(number: int) -> dict[str, str]:
    return {"X-Forwarded-For": f"198.19.{number >> 8}.{number & 255}"}

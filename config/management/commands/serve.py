import logging
import resource
import socket
import sys
from argparse import ArgumentParser
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.db import connection

from config import env
from config.server import workers as supervisor
from config.startup import check_redis, prepare_database

BACKLOG = 2048


class Command(BaseCommand):
    help = "Migrate, then serve the API, sockets, admin, pages and clocks."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
        parser.add_argument("--port", type=int, default=8000, help="0 picks a free one (default: %(default)s)")
        parser.add_argument("--workers", type=int, default=1, help="processes; several need PostgreSQL and Redis")
        parser.add_argument("--demo", action="store_true", help="fill an empty database with players and matches")

    def handle(self, *args: Any, host: str, port: int, workers: int, demo: bool, **options: Any) -> None:
        if inherited := supervisor.inherited():
            listener, line = inherited
            _take_port_of(listener)
            _serve(listener, lambda: line.sendall(b"."), line)
            return
        _check_workers(workers)
        _allow_many_sockets()
        listener = _bind(host, port)
        port = _take_port_of(listener)
        check_redis()
        prepare_database(demo)
        listener.listen(BACKLOG)
        if workers > 1:
            supervisor.supervise(listener, workers, lambda: self._welcome(host, port))
        else:
            _serve(listener, lambda: self._welcome(host, port))

    def _welcome(self, host: str, port: int) -> None:
        url, name = settings.PUBLIC_URL, connection.settings_dict["NAME"]
        program = f"{sys.executable} {sys.argv[0]}" if Path(sys.argv[0]).suffix == ".py" else sys.argv[0]
        listening = f"Shut the Box is listening on {host}:{port}, with {connection.display_name} ({name})."
        if settings.LOG_AS_JSON:
            logging.getLogger(__name__).info("%s", listening)
            return
        self.stdout.write(
            f"{listening}\n"
            f"  Play           {url}/\n"
            f"  API reference  {url}/api/docs\n"
            f"  Admin          {url}/admin/\n"
            f"For a staff account, run: {program} createsuperuser --username NAME\n"
        )
        self.stdout.flush()


def _serve(listener: socket.socket, on_ready: Callable[[], None], lifeline: socket.socket | None = None) -> None:
    from config.asgi import application
    from config.server.daphne import GracefulServer

    GracefulServer(application, listener, on_ready, lifeline).run()


def _check_workers(count: int) -> None:
    if count < 1:
        raise CommandError("--workers must be 1 or more.")
    if count > 1 and (connection.vendor != "postgresql" or not settings.REDIS_URL):
        raise CommandError(
            "--workers above 1 needs PostgreSQL (DATABASE_URL) and Redis (REDIS_URL): "
            "SQLite takes one writer at a time, and processes hear of one another's moves through Redis."
        )


def _allow_many_sockets() -> None:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


def _bind(host: str, port: int) -> socket.socket:
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host.strip("[]"), port))
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on {host}:{port} (--host, --port): {error}") from error
    return listener


def _take_port_of(listener: socket.socket) -> int:
    port = listener.getsockname()[1]
    if not env.text("STB_PUBLIC_URL"):
        settings.PUBLIC_URL = f"http://localhost:{port}"
    return port

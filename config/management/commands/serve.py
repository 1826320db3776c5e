import logging
import resource
import shlex
import socket
import sys
from argparse import ArgumentParser
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.db import connection

from accounts.checks import undeclared_tables
from common import branding
from config import checks, env, preflight
from config.server import workers as supervisor
from config.startup import prepare_database
from seeds import own_database

log = logging.getLogger(__name__)
BACKLOG = 2048


class Command(BaseCommand):
    help = "Migrate, then serve the API, sockets, admin, pages and clocks."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
        parser.add_argument("--port", type=int, help="0 picks a free one (default: PORT, or else 8000)")
        parser.add_argument("--workers", type=int, default=1, help="processes; several need PostgreSQL and Redis")
        parser.add_argument(
            "--demo",
            action="store_true",
            help="fill an empty database with players and matches. If none is named, use demo.sqlite3",
        )
        parser.add_argument(
            "--sandbox",
            action="store_true",
            help="for an app's tests: a temporary database, with routes that set the dice and the time",
        )

    def handle(self, *args: Any, host: str, port: int | None, workers: int, demo: bool, **options: Any) -> None:
        if options["sandbox"] and not settings.SANDBOX:
            raise CommandError("A sandbox can only be started as `shutthebox serve --sandbox`.")
        if inherited := supervisor.inherited():
            listener, line = inherited
            _take_port_of(listener)
            _serve(listener, lambda: line.sendall(b"."), line)
            return
        preflight.check_workers(workers)
        _allow_many_sockets()
        listener = _bind(host, env.count("PORT", 8000) if port is None else port)
        port = _take_port_of(listener)
        preflight.check_redis()
        is_named = env.text("DATABASE_URL") or env.text("STB_DATA_DIR")
        is_apart = settings.SANDBOX or (demo and not is_named and own_database.use())
        preflight.claim_sqlite()
        prepare_database(demo)
        for _, lack in () if settings.IS_LOCAL or settings.SANDBOX or demo else checks.lacks():
            log.warning("%s", lack)
        for table in undeclared_tables():
            if not table.is_silenced():
                log.warning("%s: %s %s", table.obj._meta.label, table.msg, table.hint)
        welcome = partial(self._welcome, host, port, _way_into_the_admin(is_apart))
        connection.close()
        listener.listen(BACKLOG)
        if workers > 1:
            supervisor.supervise(listener, workers, welcome)
        else:
            _serve(listener, welcome)

    def _welcome(self, host: str, port: int, way_in: str) -> None:
        url, name = settings.PUBLIC_URL, connection.settings_dict["NAME"]
        listening = f"{branding.game_name()} is listening on {host}:{port}, with {connection.display_name} ({name})."
        if settings.LOG_AS_JSON:
            log.info("%s", listening)
            return
        self.stdout.write(
            f"{listening}\n"
            f"  Play           {url}/\n"
            f"  API reference  {url}/api/docs\n"
            f"  Admin          {url}/admin/\n"
            + f"  Sandbox        {url}/api/v1/sandbox (all is thrown away when it stops)\n" * settings.SANDBOX
            + f"{way_in}\n"
        )
        self.stdout.flush()


def _way_into_the_admin(in_demo_database: bool) -> str:
    program = f"{sys.executable} {sys.argv[0]}" if Path(sys.argv[0]).suffix == ".py" else sys.argv[0]
    if in_demo_database:
        if password := own_database.new_staff_password():
            return f"Sign in to the admin as {own_database.STAFF}, with the password {password}"
        program = f"DATABASE_URL={shlex.quote('sqlite:///' + connection.settings_dict['NAME'])} {program}"
    return f"For a staff account, run: {program} createsuperuser --username NAME"


def _serve(listener: socket.socket, on_ready: Callable[[], None], lifeline: socket.socket | None = None) -> None:
    from config.asgi import application
    from config.server.daphne import GracefulServer

    GracefulServer(application, listener, on_ready, lifeline).run()


def _allow_many_sockets() -> None:
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    # macOS allows 256, says that there is no most, and may refuse more than its OPEN_MAX.
    wanted = max(allowed, 10_240) if most == resource.RLIM_INFINITY else most
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))


def _bind(host: str, port: int) -> socket.socket:
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host.strip("[]"), port))
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on {host}:{port} (--host, --port, PORT): {error}") from error
    return listener


def _take_port_of(listener: socket.socket) -> int:
    port = listener.getsockname()[1]
    if not env.text("STB_PUBLIC_URL"):
        settings.PUBLIC_URL = f"http://localhost:{port}"
    return port

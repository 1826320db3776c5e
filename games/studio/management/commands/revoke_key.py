from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from common.db import database
from common.errors import Invalid
from games.studio import keys


class Command(BaseCommand):
    help = "Stop a service key from working."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        database.require_tables()
        with suppress(Invalid):
            if keys.revoke(keys.named(name)):
                return self.stdout.write(f"Revoked the key {name!r}.")
        # What was typed is not repeated: it may be the key itself.
        raise CommandError(f"No working key has that name. Those that work: {keys.listed() or 'none'}.")

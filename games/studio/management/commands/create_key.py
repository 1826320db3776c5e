from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from common.api.problems import messages_of
from common.db import database
from common.errors import Invalid
from games.studio import keys


class Command(BaseCommand):
    help = "Make a key for the routes under /service, and print it. It is not shown again."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="what the staff's log will call it")
        parser.add_argument("--write", action="store_true", help="let it ban, send messages and change players' data")

    def handle(self, *args: Any, name: str, write: bool, **options: Any) -> None:
        database.require_tables()
        try:
            self.stdout.write(keys.create(name, write)[1])
        except Invalid as invalid:
            raise CommandError(f"{name!r}: {' '.join(messages_of(invalid))}") from None

from argparse import ArgumentParser
from datetime import datetime
from typing import Any

import orjson
from django.core.management.base import BaseCommand, CommandError

from common.db import database
from games.management import arguments
from games.studio import records


class Command(BaseCommand):
    help = "Write the record of every ended match to standard output, one on each line."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--since", type=arguments.time, metavar="TIME", help="only those that ended or were voided from then on"
        )

    def handle(self, *args: Any, since: datetime | None, **options: Any) -> None:
        database.require_tables()
        unreadable: list[str] = []
        try:
            for record in records.stream(records.ended(since), unreadable):
                self.stdout.write(orjson.dumps(record).decode())
        except OSError as error:
            raise CommandError(f"The export is incomplete: {error.strerror}.") from None
        if unreadable:
            raise CommandError(f"This version cannot read these matches, and left them out: {', '.join(unreadable)}.")

from typing import Any

from django.core.management.base import BaseCommand, CommandError

from common.db import database
from seeds import demo


class Command(BaseCommand):
    help = "Fill an empty database with demo players and matches."

    def handle(self, *args: Any, **options: Any) -> None:
        database.require_tables()
        if not demo.fill_if_empty():
            raise CommandError("The database already holds players or matches, so nothing was added.")
        self.stdout.write(f"Added {len(demo.NAMES)} players and their matches.")

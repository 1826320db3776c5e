from argparse import ArgumentParser
from datetime import datetime
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from common.db import database
from games.api.records import verify_record
from games.engine.audit import Discrepancy
from games.management import arguments
from games.management.reporting import report
from games.services import integrity
from games.store import log


class Command(BaseCommand):
    help = "Replay every stored match, or a saved record, and check its rules, dice and derived rows."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        what = parser.add_mutually_exclusive_group()
        what.add_argument(
            "--since", type=arguments.time, metavar="TIME", help="only the matches with an event from then on"
        )
        what.add_argument("file", nargs="?", type=Path, help="a saved GET /matches/{id}/record; needs no database")

    def handle(self, *args: Any, file: Path | None, since: datetime | None, **options: Any) -> None:
        if file:
            return self._verify_file(file)
        database.require_tables()
        if since:
            changed = log.changed_since(since)
            report(self, integrity.verify_some(changed), len(changed), "Verifying", "Verified")
        else:
            report(self, integrity.verify_all(), log.count(), "Verifying", "Verified")

    def _verify_file(self, file: Path) -> None:
        try:
            match = verify_record(file.read_bytes())
        except OSError as error:
            raise CommandError(f"{file}: {error.strerror}") from error
        except Discrepancy as fault:
            raise CommandError(f"{file}: {fault}") from fault
        dice = f"its {match.rolls} rolls follow from its secret" if match.secret else "its dice cannot be checked yet"
        self.stdout.write(f"Match {match.id} ({match.status}): {match.version} events follow the rules, and {dice}.")

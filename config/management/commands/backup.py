from pathlib import Path

from django.core.management.base import CommandError

from config import backup
from config.management.file_command import FileCommand


class Command(FileCommand):
    help = "Write the whole database to a new SQLite file. Safe while servers are taking moves."

    def handle_file(self, file: Path) -> str:
        if file.exists():
            raise CommandError(f"{file} exists, and is not overwritten.")
        backup.back_up(file)
        return f"Wrote {file}. It holds personal data and the secrets of live matches, so keep it private."

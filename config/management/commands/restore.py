from pathlib import Path

from config import backup
from config.management.file_command import FileCommand
from games.models import Match


class Command(FileCommand):
    help = "Fill an empty database, SQLite or PostgreSQL, from a backup or from a server's SQLite file."

    def handle_file(self, file: Path) -> str:
        backup.restore(file)
        return f"Restored {Match.objects.count()} matches. Run `shutthebox verify` to check them."

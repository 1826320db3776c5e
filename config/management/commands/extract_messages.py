import subprocess
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.core.management.commands import makemessages

OURS = Path("config/locale")


class Command(makemessages.Command):
    help = "For `make messages`: makemessages, with the web client's messages in the same catalogue as the server's."

    def handle(self, *args: Any, **options: Any) -> None:
        if not OURS.is_dir():
            raise CommandError("Run this at the top of the server's source.")
        # Django would write to the first of these, which is the data folder's.
        settings.LOCALE_PATHS = [OURS.absolute()]
        fixed = {"all": True, "keep_pot": True, "no_location": True, "no_obsolete": True, "no_wrap": True}
        super().handle(*args, **options | fixed | {"ignore_patterns": ["tests", "benchmarks", "examples"]})

    def build_potfiles(self) -> list[str]:
        [template] = {*super().build_potfiles()}
        options = [
            "--join-existing",
            "--from-code=UTF-8",
            "--keyword=t",
            "--keyword=plural:1,2",
            *self.xgettext_options,
        ]
        scripts = sorted(Path("games/static/client").rglob("*.js"))
        subprocess.run(["xgettext", *options, f"--output={template}", *scripts], check=True)
        return [template]

from argparse import ArgumentParser
from getpass import getpass
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from accounts.models import Player
from accounts.services.auth import passwords
from common.api.problems import messages_of
from common.db import database
from common.errors import Invalid


class Command(BaseCommand):
    help = "Ask for an account's new password, and sign all its devices out, as a reset does."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        database.require_tables()
        if (player := Player.objects.named(username)) is None:
            raise CommandError(f"No account has the username {username!r}.")
        try:
            if (password := getpass("New password: ")) != getpass("Again: "):
                raise CommandError("The two passwords differ. Nothing was changed.")
            passwords.set_password(player, password)
        except EOFError as error:
            raise CommandError("No password was typed. Nothing was changed.") from error
        except Invalid as invalid:
            raise CommandError(f"{' '.join(messages_of(invalid))} Nothing was changed.") from invalid
        passwords.replace(player)
        self.stdout.write("The password is changed, and every device is signed out.")

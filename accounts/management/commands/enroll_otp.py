from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import transaction
from django_otp.plugins.otp_totp.models import TOTPDevice

from accounts.models import Player
from accounts.services.auth import authenticators
from common.db import database


class Command(BaseCommand):
    help = "Give a staff account a new authenticator for STB_ADMIN_OTP. Its old one stops working."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        database.require_tables()
        if (staff := Player.objects.named(username)) is None or not staff.is_staff:
            raise CommandError(f"No staff account has the username {username!r}.")
        with transaction.atomic():
            authenticators.remove(staff)
            device = TOTPDevice.objects.create(user=staff, name="authenticator")
        self.stdout.write(f"Open this in an authenticator app, or type its secret there:\n{device.config_url}")

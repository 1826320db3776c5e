from argparse import ArgumentParser
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.utils import translation
from django.utils.translation import gettext

from accounts.models import Device, Player
from accounts.notices.notice import Notice
from accounts.notices.push import message, sending
from accounts.notices.types import Words
from common import ids, times
from common.db import database
from common.runtime.jobs.deliveries import GiveUp, TryLater
from common.text import codes

LIFETIME = timedelta(minutes=10)


class Command(BaseCommand):
    help = "Push a test message to each of a player's devices, and print each service's answer."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("player", help="an id, a username or a friend code")

    def handle(self, *args: Any, player: str, **options: Any) -> None:
        if not settings.PUSH:
            raise CommandError("STB_PUSH sets up no push service.")
        database.require_tables()
        found = _find(player)
        if not (devices := [*found.devices.exclude(push_service=None).order_by("created_at")]):
            raise CommandError(f"{found.name} has no device that is registered by PUT /me/push.")
        with translation.override(found.language):
            words = Words(gettext("A test"), gettext("Push messages reach this device."))
        test = message.compose(Notice("test", str(found.id), times.now()), words, times.now() + LIFETIME)
        if failed := sum(not self._push(device, test) for device in devices):
            raise CommandError(f"{failed} of {len(devices)} failed.")

    def _push(self, device: Device, test: message.Message) -> bool:
        answer: str | Exception
        try:
            answer, outcome = sending.prepare(device, test)(), "accepted"
        except (GiveUp, TryLater) as failure:
            answer, outcome = failure, "failed"
        if sending.record(device, answer):
            outcome += ", and the token is dropped"
        self.stdout.write(f"{device}, by {device.push_service}: {outcome} ({answer})")
        return outcome == "accepted"


def _find(typed: str) -> Player:
    if ids.is_id(lowered := typed.strip().lower()):
        found = {Player.objects.filter(id=lowered).first()}
    else:
        found = {Player.objects.named(typed.strip()), Player.objects.filter(code=codes.plain(typed)).first()}
    players = [player for player in found if player]
    if not players:
        raise CommandError(f"No player has the id, username or friend code {typed!r}.")
    if len(players) > 1:
        both = " or ".join(sorted(f"{player.id} ({player.name})" for player in players))
        raise CommandError(f"{typed!r} is one player's username and another's friend code. Give an id: {both}.")
    return players[0]

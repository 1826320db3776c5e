"""The mails that we send. They hold no text that a user wrote."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage
from django.db.models import Count, QuerySet
from django.template.loader import render_to_string
from django.utils import translation

from accounts.errors import MailOff
from accounts.models import OutgoingEmail, Player
from accounts.services.auth import links
from accounts.services.mail import smtp
from common import limits, times
from common.errors import RateLimited
from common.runtime.jobs.deliveries import DeliveryWorker, Sending, TryLater, queue_for
from common.runtime.jobs.worker import Outcome
from common.text.folding import fold


def send_confirmation(player: Player) -> None:
    if settings.SENDS_MAIL:
        _post("confirm", player.latest_email, player)


def send_reset(email: str) -> None:
    if not settings.SENDS_MAIL:
        raise MailOff
    _post("reset", email)


def warn(player: Player, purpose: str) -> None:
    """Tell the confirmed address, if any, of a change to the account. One that has just had several gets no more."""
    if settings.SENDS_MAIL and (address := player.confirmed_email):
        with suppress(RateLimited):
            _queue(purpose, address, player=player, address=address)


def _post(purpose: str, email: str, player: Player | None = None) -> None:
    limits.MAILS_ASKED.hit()
    _queue(purpose, email, player=player)


def _queue(purpose: str, email: str, **fields: object) -> None:
    limits.MAILS_RECEIVED.hit(f"{purpose}:{fold(email)}")
    now = times.now()
    OutgoingEmail.objects.create(purpose=purpose, email_key=fold(email), created_at=now, due_at=now, **fields)
    queue.wake()


def _prepare(queued: OutgoingEmail) -> Sending | None:
    if not settings.SENDS_MAIL:
        raise TryLater("EMAIL_URL is not set")
    player = queued.player or Player.objects.filter(email_key=queued.email_key, email_confirmed=True).first()
    if (
        player is None
        or fold(address := queued.address or links.address_for(player, queued.purpose)) != queued.email_key
    ):
        return None
    context = {
        "link": None if queued.address else links.issue(player, queued.purpose),
        "unproven": player.identities.filter(is_unproven=True),
    }
    with translation.override(player.language):
        subject, _, body = render_to_string(f"accounts/{queued.purpose}.txt", context).partition("\n\n")
    return partial(smtp.send, EmailMessage(subject.strip(), body, to=[address]))


class MailWorker(DeliveryWorker[OutgoingEmail]):
    # So that a reset, which is tried for an hour, is sent soon after its cause is mended.
    longest_pause = 600

    def settle(self, outcomes: Sequence[Outcome]) -> None:
        for failed in (outcome for outcome in outcomes if not outcome.is_done):
            self.leased(failed.row).update(failure=failed.failure)
        super().settle(outcomes)


def failures(most: int) -> QuerySet[Any]:
    """The commonest reasons for which mails wait, each with their `count`."""
    return (
        OutgoingEmail.objects.exclude(failure="")
        .values("failure")
        .annotate(count=Count("id"))
        .order_by("-count")[:most]
    )


worker = MailWorker("Letter", OutgoingEmail.objects.all(), _prepare)
queue = queue_for(worker)

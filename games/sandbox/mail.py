"""Keep mail in memory, in place of sending it."""

import time
from collections import deque
from collections.abc import Sequence

from django.core.mail import EmailMessage
from django.core.mail.backends.base import BaseEmailBackend

from accounts.models import OutgoingEmail
from common.api.parsing import Json

MOST_KEPT = 1000
WAIT_SECONDS = 5
_sent: deque[Json] = deque(maxlen=MOST_KEPT)


class Outbox(BaseEmailBackend):
    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        for message in email_messages:
            _sent.appendleft({"to": ", ".join(message.to), "subject": str(message.subject), "text": str(message.body)})
        return len(email_messages)


def newest_first() -> list[Json]:
    wait_for_the_queue()
    return list(_sent)


def wait_for_the_queue() -> None:
    """A worker sends each mail just after its request is answered. A test should not have to poll for it."""
    give_up = time.monotonic() + WAIT_SECONDS
    while OutgoingEmail.objects.filter(attempts=0).exists() and time.monotonic() < give_up:
        time.sleep(0.02)

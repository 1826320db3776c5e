import logging
from collections.abc import Sequence

from django.core.mail import EmailMessage
from django.core.mail.backends.base import BaseEmailBackend

log = logging.getLogger("mail")


class LogBackend(BaseEmailBackend):
    """Without EMAIL_URL, the log is the only place where a mail's link can be read."""

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        for message in email_messages:
            log.info("To %s: %s. %s", ", ".join(message.to), message.subject, " ".join(message.body.split()))
        return len(email_messages)

"""Hand one mail to the mail server, and tell the worker what its answer means."""

from contextlib import suppress
from smtplib import SMTPDataError, SMTPRecipientsRefused, SMTPResponseException
from typing import Any

from django.core.mail import EmailMessage, get_connection

from common.runtime.jobs.deliveries import GiveUp, TryLater

CONNECT_SECONDS = 60
# RFC 5321 gives a server ten minutes to accept a mail. A client that leaves sooner ends up sending it twice.
SEND_SECONDS = 600
QUIT_SECONDS = 2
# Some servers say this only once they have been told the recipient.
AUTHENTICATION_REQUIRED = 530


def send(message: EmailMessage) -> None:
    backend = get_connection(timeout=CONNECT_SECONDS)
    try:
        backend.open()
        _wait_at_most(backend, SEND_SECONDS)
        backend.send_messages([message])
    except SMTPRecipientsRefused as error:
        [(code, _)] = error.recipients.values()
        raise _refusal(code) from error
    except SMTPDataError as error:
        raise _refusal(error.smtp_code) from error
    except SMTPResponseException as error:
        # The server refuses us, our password or our sender. The mail waits for the operator to mend that.
        raise TryLater(error.smtp_code) from error
    finally:
        # How the goodbye goes changes nothing.
        with suppress(OSError):
            _wait_at_most(backend, QUIT_SECONDS)
            backend.close()


def _refusal(code: int) -> Exception:
    return GiveUp(code) if code >= 500 and code != AUTHENTICATION_REQUIRED else TryLater(code)


def _wait_at_most(backend: Any, seconds: float) -> None:
    """Django has one timeout for every step. A backend that only logs has no socket."""
    if (connection := getattr(backend, "connection", None)) and (socket := getattr(connection, "sock", None)):
        socket.settimeout(seconds)

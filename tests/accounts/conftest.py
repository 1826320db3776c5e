import pytest

from accounts.services.auth import openid
from accounts.services.mail import mailer
from tests.support.neighbours import Issuer, Mailbox


class PromptMailbox(Mailbox):
    """With no server in this process, looking into the mailbox is what runs the worker."""

    def deliver(self):
        mailer.worker.settle([mailer.worker.attempt(*claimed) for claimed in mailer.worker.claim()])
        return self.mails

    def take(self, address):
        self.deliver()
        return super().take(address)


@pytest.fixture
def mailbox(settings):
    with PromptMailbox() as box:
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", box.port
        yield box


@pytest.fixture
def member(api, mailbox):
    """Registered as ana, with a confirmed address."""
    member = api.register("ana", email="ana@example.org")
    assert api.post("/auth/email/confirm", {"token": mailbox.token("ana@example.org")}).status_code == 204
    return member


@pytest.fixture
def issuer(settings):
    openid._keys_of.cache_clear()
    with Issuer() as running:
        settings.OIDC_PROVIDERS = running.providers
        yield running

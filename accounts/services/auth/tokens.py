"""Random tokens, for devices and for links in mail."""

import hashlib
import secrets
from datetime import timedelta

from accounts.models import MailToken, UsedIdToken
from common import times
from common.admin.submissions.models import Submission
from common.runtime.jobs.kinds import Steps, delete_in_steps, periodic


def new_token() -> str:
    return secrets.token_urlsafe(32)


def hash_token(token: str) -> str:
    # A token is 256 random bits, so a quick hash is as safe as a slow one.
    return hashlib.sha256(token.encode()).hexdigest()


@periodic("expired_tokens", every=timedelta(hours=1))
def drop_expired() -> Steps:
    for model in (MailToken, UsedIdToken, Submission):
        yield from delete_in_steps(model.objects.filter(expires_at__lte=times.now()))

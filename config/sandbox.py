"""Turn this process's settings into a sandbox's, for `serve --sandbox`. Nothing else ever loads `games.sandbox`."""

import atexit
import os
import secrets
import shutil
import tempfile
from pathlib import Path

from django.conf import settings

from config.env import WrongSetting, database_url, text, warn


def configure() -> None:
    """Before Django is set up. It overrides a studio's own settings too, so that none can lead to real data."""
    if text("DATABASE_URL"):
        raise WrongSetting("DATABASE_URL", "cannot be used with --sandbox, which makes a temporary database. Unset it")
    if text("STB_PUBLIC_URL").lower().startswith("https"):
        warn(
            "STB_PUBLIC_URL",
            "has no effect: a sandbox lets anyone in, so it does not answer at an https site's address",
        )
        del os.environ["STB_PUBLIC_URL"]
    os.environ |= {"REDIS_URL": "", "STB_SECRET_KEY": secrets.token_urlsafe(50)}
    atexit.register(shutil.rmtree, folder := tempfile.mkdtemp(prefix="shutthebox-sandbox-"), ignore_errors=True)
    changes = {
        "SANDBOX": True,
        "INSTALLED_APPS": [*settings.INSTALLED_APPS, "games.sandbox"],
        "API_URLCONFS": [*settings.API_URLCONFS, "games.sandbox.api"],
        "DATABASES": {"default": database_url.database(Path(folder))},
        "RATE_LIMITS": False,
        "EMAIL_BACKEND": "games.sandbox.mail.Outbox",
        "SENDS_MAIL": True,
        "REDIS_URL": "",
        "WEBHOOK_URL": "",
        "PUSH": {},
        "OIDC_PROVIDERS": {},
    }
    for name, value in changes.items():
        setattr(settings, name, value)

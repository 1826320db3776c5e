"""Read settings from the environment, also as other tools and `.env` files spell them.

One that cannot work stops the start, with one line that names it. One that works in part is logged as a warning, since
it may have served an earlier version, or be meant for a later one.
"""

from config.env.database_url import database
from config.env.email_url import mail, sender
from config.env.folder import data_dir, secret_key
from config.env.oidc import oidc_providers
from config.env.origins import cors, origin, public_url
from config.env.push_services import push
from config.env.redis_url import redis
from config.env.urls import url
from config.env.values import WrongSetting, choice, count, secret, start_logging, switch, text, time_zone, words
from config.env.webhook import webhook_key, webhook_url

__all__ = [
    "WrongSetting",
    "choice",
    "cors",
    "count",
    "data_dir",
    "database",
    "mail",
    "oidc_providers",
    "origin",
    "public_url",
    "push",
    "redis",
    "secret",
    "secret_key",
    "sender",
    "start_logging",
    "switch",
    "text",
    "time_zone",
    "url",
    "webhook_key",
    "webhook_url",
    "words",
]

"""Post notifications to the operator's relay, as Standard Webhooks describes."""

from functools import cache

import httpx
import orjson
from django.conf import settings
from standardwebhooks import Webhook

from accounts.models import Player
from common import times
from common.courier import Courier, GiveUp, Sending, TryLater, retry_after
from games import models

TIMEOUT_SECONDS = 20


def _prepare(notification: models.Notification) -> Sending | None:
    if (player := Player.objects.filter(id=notification.player_id).first()) is None:
        return None
    body = {
        "type": notification.type,
        "match": str(notification.match_id),
        "player": str(player.id),
        "language": player.language,
        "push_tokens": sorted(set(player.devices.exclude(push_token="").values_list("push_token", flat=True))),
    }
    return lambda: _post(f"msg_{notification.id.hex}", orjson.dumps(body).decode())


def _post(message_id: str, body: str) -> None:
    now = times.now()
    headers = {
        "content-type": "application/json",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(settings.WEBHOOK_KEY).sign(message_id, now, body),
    }
    response = _client().post(settings.WEBHOOK_URL, content=body, headers=headers)
    if response.status_code == httpx.codes.GONE:
        raise GiveUp(response.status_code)
    if not response.is_success:
        raise TryLater(response.status_code, retry_after(response.headers.get("retry-after", "")))


@cache
def _client() -> httpx.Client:
    return httpx.Client(timeout=TIMEOUT_SECONDS)


courier = Courier(models.Notification, _prepare)

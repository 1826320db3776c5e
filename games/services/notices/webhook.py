"""Post notices to the operator's relay, as Standard Webhooks describes."""

from collections.abc import Sequence
from functools import cache
from uuid import UUID

import httpx
import orjson
from django.conf import settings
from django.utils import translation
from standardwebhooks import Webhook

from accounts.models import Player
from accounts.notices import dispatch, store, types, wording
from accounts.notices.notice import Notice
from common import ids, times
from common.runtime.jobs.deliveries import DeliveryWorker, GiveUp, Sending, TryLater, queue_for, retry_after
from games.models import Notification

TIMEOUT_SECONDS = 20


class WebhookChannel:
    def takes(self, notice: Notice) -> bool:
        wanted = settings.WEBHOOK_TAKES_ALL or types.declared[notice.type].webhook_by_default
        # A rematch offer is posted as its `rematch_created`.
        return bool(settings.WEBHOOK_URL) and wanted and (notice.type, notice.detail) != ("challenge", "rematch")

    def store(self, notices: Sequence[Notice]) -> None:
        queued = {"due_at": times.now(), "attempts": 0}
        rows = (Notification.columns(notice) | queued | {"id": UUID(ids.ordered_id())} for notice in notices)
        store.insert(Notification, rows)
        queue.wake()


def _prepare(notification: Notification) -> Sending | None:
    notice, player = notification.notice, Player.objects.filter(id=notification.recipient_id).first()
    if player is None or not dispatch.is_worth_sending(notice, player):
        return None
    with translation.override(player.language):
        (words,) = wording.word([notice])
    body = {
        "type": notice.type,
        "match": notice.match,
        "player": notice.recipient,
        "language": player.language,
        "push_tokens": sorted(set(player.devices.exclude(push_token="").values_list("push_token", flat=True))),
        "from": notice.player,
        "at": times.stamp(notice.at),
    } | words._asdict()
    if notice.contest:
        body["contest"] = notice.contest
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


worker = DeliveryWorker("Notification", Notification.objects.all(), _prepare)
queue = queue_for(worker, lambda: bool(settings.WEBHOOK_URL))

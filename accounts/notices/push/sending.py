"""Send one message to one device, and keep what came of it."""

from collections.abc import Callable
from functools import partial

from django.conf import settings

from accounts.models import Device
from accounts.notices.push import apns, fcm, vapid, web
from accounts.notices.push.message import Message
from accounts.notices.push.transport import TokenGone
from accounts.services import push_tokens
from common import times
from common.runtime.jobs.deliveries import GiveUp


def prepare(device: Device, message: Message) -> Callable[[], str]:
    """Return a function that sends the push, and needs no database.

    It returns the service's answer, or raises GiveUp or TryLater with it. That text is logged, so it holds no token.
    """
    if (setup := settings.PUSH.get(str(device.push_service))) is None:
        raise GiveUp(f"not sent: STB_PUSH does not set up {device.push_service}")
    if device.push_service == "web":
        return partial(web.send, setup, vapid.key(), device, message)
    return partial(fcm.send if device.push_service == "fcm" else apns.send, setup, device, message)


def record(device: Device, answer: str | Exception) -> bool:
    """Keep the answer, and return whether it ended the registration. `device` is as it was when the push was made."""
    same = Device.objects.filter(id=device.id, push_service=device.push_service, push_address=device.push_address)
    same.update(pushed_at=times.now(), push_answer=str(answer))
    if isinstance(answer, TokenGone):
        return bool(push_tokens.unregister(same.filter(push_registered_at__lte=answer.since)))
    return False

"""Send one message to one device, and keep what came of it."""

from collections.abc import Callable
from functools import partial

from django.conf import settings

from accounts.models import Device
from accounts.notices.push import apns, fcm, vapid, web
from accounts.notices.push.answers import Answer, TemporaryFailure
from accounts.notices.push.message import Address, Message
from accounts.services import push_tokens
from common import times


def address_of(device: Device) -> Address:
    return Address(str(device.push_service), str(device.push_address), device.push_keys)


def prepare(address: Address, message: Message) -> Callable[[], Answer]:
    """The sending itself then needs no database."""
    if (setup := settings.PUSH.get(address.service)) is None:
        return partial(Answer, f"not sent: STB_PUSH does not set up {address.service}")
    if address.service == "web":
        return partial(_answer, web.send, setup, vapid.key(), address, message)
    return partial(_answer, fcm.send if address.service == "fcm" else apns.send, setup, address, message)


def _answer(send: Callable[..., Answer], *arguments: object) -> Answer:
    try:
        return send(*arguments)
    except TemporaryFailure as failure:
        return failure.answer


def record(device: Device, answer: Answer) -> bool:
    """`device` is as it was when the push was prepared. Return whether that ended its registration."""
    same = Device.objects.filter(id=device.id, push_service=device.push_service, push_address=device.push_address)
    same.update(pushed_at=times.now(), push_answer=answer.text)
    return bool(answer.gone_since and push_tokens.unregister(same.filter(push_registered_at__lte=answer.gone_since)))

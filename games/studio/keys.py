"""Make, find and revoke service keys."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext_noop

from accounts.services.auth.tokens import hash_token, new_token
from common import times
from common.api.fields import Name, Shape
from common.api.parsing import validate
from common.db import locks, sql
from common.errors import Invalid
from games.studio.models import ServiceKey

MOST_KEYS = 100


class _Named(Shape):
    name = Name()


def working() -> QuerySet[ServiceKey]:
    return ServiceKey.objects.filter(revoked_at=None).order_by("name")


def listed() -> str:
    """The working keys' names, for a command's message."""
    return ", ".join(repr(key.name) for key in working())


def named(name: str) -> QuerySet[ServiceKey]:
    return working().filter(name=_checked(name))


@transaction.atomic
def create(name: str, can_write: bool) -> tuple[ServiceKey, str]:
    """Return the row and the key itself, which is not stored."""
    locks.for_transaction("service-keys")
    if named(name).exists():
        raise Invalid({"name": [gettext_noop("A key of this name is in use. Revoke it, or choose another name.")]})
    if working().count() >= MOST_KEYS:
        raise Invalid({"name": [gettext_noop("There are 100 keys in use. Revoke one first.")]})
    key = f"stb_service_{new_token()}"
    return ServiceKey.objects.create(name=_checked(name), key_hash=hash_token(key), can_write=can_write), key


def revoke(keys: QuerySet[ServiceKey]) -> bool:
    """Each request looks its key up, so this takes effect at once."""
    return bool(keys.filter(revoked_at=None).update(revoked_at=times.now()))


def find(key: str) -> ServiceKey | None:
    return next(iter(sql.select(ServiceKey, "WHERE key_hash = %s AND revoked_at IS NULL", hash_token(key))), None)


def _checked(name: str) -> str:
    return validate(_Named, {"name": name})["name"]

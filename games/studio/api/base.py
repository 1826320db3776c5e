"""Let a request in by its service key."""

from typing import Any, cast

from django.utils.translation import gettext_noop
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from accounts.services.auth.devices import bearer_token
from common.api.views import JsonView
from common.errors import Forbidden, Unauthenticated
from common.limits import requests
from common.runtime import lanes
from games.studio import keys
from games.studio.models import ServiceKey


class NoKey(Unauthenticated):
    detail = gettext_noop("Send a working service key as 'Authorization: Bearer KEY'. A player's token is not one.")


class KeyAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[None, ServiceKey] | None:
        if (header := request.META.get("HTTP_AUTHORIZATION")) is None:
            return None
        if (key := keys.find(token := bearer_token(header))) is None:
            raise NoKey
        requests.remember(token, str(key.id))
        return None, key


class KeyScheme(OpenApiAuthenticationExtension):
    target_class = KeyAuthentication
    name = "key"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "A key that `shutthebox create_key` printed."}


class KeyAllows(BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        if not isinstance(request.auth, ServiceKey):
            raise NoKey
        if request.method not in SAFE_METHODS and not request.auth.can_write:
            raise Forbidden(gettext_noop("This key only reads. Make one with `create_key NAME --write`."))
        return True


class ServiceView(JsonView):
    authentication_classes = [KeyAuthentication]
    permission_classes = [KeyAllows]
    # So that a busy studio server never takes a move's thread.
    lane = lanes.SLOW

    @property
    def key(self) -> ServiceKey:
        return cast(ServiceKey, self.request.auth)

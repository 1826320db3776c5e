"""Bearer tokens, as DRF's default way of signing in."""

from typing import Any, cast

from django.utils.functional import SimpleLazyObject
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request

from accounts.services.auth.devices import Caller, authenticate, bearer_token
from accounts.services.profile import player_of
from common.limits import requests


class LazyPlayer(SimpleLazyObject):
    """`request.user`: the `Player`, read only if a view wants more than the ids in `player` and `device`."""

    is_authenticated = True

    def __init__(self, caller: Caller) -> None:
        super().__init__(lambda: player_of(caller))
        vars(self).update(caller=caller, player=caller.player, device=caller.device)

    def __bool__(self) -> bool:
        return True


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[LazyPlayer, str] | None:
        if (header := request.META.get("HTTP_AUTHORIZATION")) is None:
            return None
        token, view = bearer_token(header), cast(Any, request.parser_context)["view"]
        even_if_banned = request.method in getattr(view, "open_to_the_banned", ())
        caller = authenticate(token, even_if_banned)
        requests.remember(token, caller.player)
        return LazyPlayer(caller), token


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = BearerAuthentication
    name = "bearer"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {
            "type": "http",
            "scheme": "bearer",
            "description": "The `token` from a sign-in call, such as `POST /auth/guest`.",
        }

"""Tell a view who is calling."""

from functools import cached_property
from typing import Any, cast

from rest_framework.permissions import AllowAny

from accounts.services.auth.devices import Caller
from common.api.fields import Shape
from common.api.views import JsonView
from common.errors import Unauthenticated

# For `authentication_classes`, on the routes that an app needs when the token that it still sends is dead.
IGNORING_TOKENS = ()


class PlayerView(JsonView):
    # Like any view, it refuses a stranger unless its `permission_classes` say otherwise.
    open_to_the_banned: tuple[str, ...] = ()
    open_to_old_apps = False

    @cached_property
    def visitor(self) -> Caller | None:
        """The caller, on a route that needs no token."""
        return cast(Any, self.request.user).caller if self.request.auth else None

    @property
    def viewer(self) -> str | None:
        return self.visitor.player if self.visitor else None

    def signed_in(self) -> Caller:
        if (caller := self.visitor) is None:
            raise Unauthenticated
        return caller

    def signed_in_without_body(self) -> Caller:
        """For a call that takes no fields, and so refuses any."""
        caller = self.signed_in()
        self.read_body(Shape)
        return caller


class PublicView(PlayerView):
    # It serves a stranger too. A docstring here would end up in the API documents.
    permission_classes = [AllowAny]

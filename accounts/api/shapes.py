"""What the account routes answer."""

from rest_framework import serializers

from accounts.api.bodies import Language, TypeToMute
from accounts.models.access import PUSH_SERVICES
from accounts.models.player import CHALLENGERS
from common.api.fields import Choice, Id, Shape, Text


class Device(Shape):
    id = Text()
    name = Text(
        allow_blank=True, help_text="The label given as `device_name` at sign-in, or set later. Empty if there is none."
    )
    last_seen = serializers.DateTimeField(help_text="When the device last used its token, to within five minutes.")
    current = serializers.BooleanField(help_text="True for the device that made this call.")
    push_service = Choice(
        PUSH_SERVICES,
        allow_null=True,
        help_text="The service that the device registered with `PUT /me/push`. Null if it is not registered.",
    )


class Player(Shape):
    """What anyone may know about a player."""

    id = Text()
    name = Text(help_text="The name to show. It is not unique.")
    username = Text(
        allow_null=True,
        help_text="The unique name that the player signs in with. Null for a guest, and for a player who signed in "
        "with Apple or Google and has not chosen one.",
    )
    is_guest = serializers.BooleanField(
        help_text="True until the player registers, or links an identity such as Apple or Google."
    )
    avatar = Text(
        allow_null=True,
        help_text="The name of one of your app's own pictures, or null if the player has chosen none. Players can "
        "set any name, so never show it as text, and have a default picture for names that you do not know.",
    )


class Identity(Shape):
    provider = Text(help_text="The sign-in provider's name, such as `apple`.")
    linked_at = serializers.DateTimeField(
        allow_null=True, help_text="When the identity was linked. Null if the time is not known."
    )


class Me(Player):
    """The caller's own account, with the fields that other players cannot see."""

    email = Text(
        allow_null=True,
        help_text="The email address that the player gave most recently, confirmed or not. Null if there is none.",
    )
    email_confirmed = serializers.BooleanField(help_text="Whether `email` has been confirmed.")
    confirmed_email = Text(
        allow_null=True,
        help_text="The email address that can sign in and reset the password, or null. It differs from `email` while "
        "a new address waits to be confirmed.",
    )
    language = Language(help_text="The language of the player's emails and pushes.")
    code = Text(help_text="The friend code: eight characters by which others find this player with `GET /players`.")
    has_password = serializers.BooleanField(
        help_text="If true, ask for the password before changing the email address or password, linking an identity "
        "or deleting the account."
    )
    identities = Identity(
        many=True, help_text="The accounts at Apple, Google or other OpenID providers that can sign in as this player."
    )
    accepted_terms = Text(
        allow_null=True, help_text="The `terms_version` that the player last accepted. Null if they have accepted none."
    )
    muted = serializers.ListField(
        child=TypeToMute(), help_text="The types of notice that are not pushed to the player."
    )
    challenges_from = Choice(
        CHALLENGERS, help_text="Who may challenge the player to a match: `anyone`, or only their `friends`."
    )


class Session(Shape):
    token = Text(
        help_text="Send it as `Authorization: Bearer TOKEN`. It does not expire. Store it securely, because you "
        "cannot ask for it again."
    )
    device = Id(help_text="The id of this device in `GET /me/devices`.")
    player = Player()

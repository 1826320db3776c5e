"""What the account routes answer."""

from rest_framework import serializers

from accounts.api.bodies import Language, TypeToMute
from accounts.models.access import PUSH_SERVICES
from accounts.models.player import CHALLENGERS
from common.api.fields import Choice, Id, Shape, Text


class Device(Shape):
    id = Text()
    name = Text(allow_blank=True)
    last_seen = serializers.DateTimeField(help_text="To within five minutes.")
    current = serializers.BooleanField()
    push_service = Choice(PUSH_SERVICES, allow_null=True, help_text="Set by `PUT /me/push`.")


class Player(Shape):
    id = Text()
    name = Text()
    username = Text(allow_null=True)
    is_guest = serializers.BooleanField()
    avatar = Text(allow_null=True, help_text="The name of one of the app's own pictures. Never show it as text.")


class Identity(Shape):
    provider = Text()
    linked_at = serializers.DateTimeField(allow_null=True, help_text="Null for a link older than this field.")


class Me(Player):
    email = Text(allow_null=True, help_text="The one last given.")
    email_confirmed = serializers.BooleanField()
    confirmed_email = Text(allow_null=True, help_text="The one that signs in and gets resets.")
    language = Language()
    code = Text(help_text="The friend code.")
    has_password = serializers.BooleanField()
    identities = Identity(many=True)
    accepted_terms = Text(allow_null=True)
    muted = serializers.ListField(child=TypeToMute())
    challenges_from = Choice(CHALLENGERS)


class Session(Shape):
    token = Text(help_text="This device's token. It is shown only once.")
    device = Id()
    player = Player()

"""What clients send to the account routes."""

import unicodedata
from typing import Any

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from accounts.models import validate_username
from accounts.models.player import CHALLENGERS
from accounts.notices import types
from common.api.fields import Choice, List, Name, Pattern, Shape, Text
from common.text import languages


class Username(Name):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.validators.append(validate_username)


class TypeToMute(Choice):
    # DRF makes each serializer new fields, so these choices include types that are declared after this import.
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(types.names(lambda type: not type.muted_with), **kwargs)


class Password(Text):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(max_length=1024, trim_whitespace=False, **kwargs)


class Email(Text, serializers.EmailField):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(max_length=254, **kwargs)

    def to_internal_value(self, data: Any) -> str:
        return unicodedata.normalize("NFKC", super().to_internal_value(data))


class Language(Choice):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(languages.tags(), **kwargs)

    def to_internal_value(self, data: Any) -> str:
        """`pt` means `pt-BR`, unless it is a language of its own."""
        spellings = {tag.partition("-")[0]: tag for tag in self.choices} | {tag.lower(): tag for tag in self.choices}
        return super().to_internal_value(spellings.get(data.lower()) if isinstance(data, str) else data)


class SignIn(Shape):
    device_name = Name(max_length=100, required=False)


class GuestSignIn(SignIn):
    name = Name(required=False)


class Registration(SignIn):
    username = Username()
    password = Password()
    email = Email(required=False)
    name = Name(required=False)


class PasswordSignIn(SignIn):
    login = Text(max_length=254, help_text="A username or a confirmed email address.")
    password = Password()


class OpenIdSignIn(SignIn):
    provider = Text(max_length=100, help_text="A name from the server's STB_OIDC_PROVIDERS, such as `apple`.")
    id_token = Text(max_length=16384)
    nonce = Text(max_length=1024, required=False, help_text="If given, the token must hold it, or its SHA-256 in hex.")
    name = Name(required=False, help_text="For a new account.")
    password = Password(required=False, help_text="Needed to link a new identity, if the caller has a password.")
    authorization_code = Text(max_length=4096, required=False, help_text="Lets the server revoke Apple's tokens later.")
    redirect_uri = Text(
        max_length=2048, required=False, help_text="The one that the code was asked for with, on the web or Android."
    )


class Unlinking(Shape):
    id_token = Text(max_length=16384, required=False, help_text="A fresh one, of the identity to unlink.")
    password = Password(required=False, help_text="In its place, if the account had a password before the link.")


class MailToken(Shape):
    token = Text(max_length=200, help_text="From the link in the mail.")


class ResetRequest(Shape):
    email = Email()


class PasswordReset(MailToken):
    password = Password()


class Recovery(SignIn):
    token = Text(max_length=200, help_text="The `token` in the query of the link that support gave the player.")
    password = Password(required=False, help_text="A new password. Leave it out for a guest, or to keep the old one.")


class PasswordChange(Shape):
    current = Password(required=False, help_text="Needed if the account has a password.")
    password = Password()


class DeviceChange(Shape):
    name = Name(max_length=100, required=False)
    push_token = Text(max_length=4096, required=False, allow_null=True, help_text="For the webhook. Null removes it.")

    def validate_push_token(self, token: str | None) -> str:
        return token or ""


class ProfileChange(Shape):
    name = Name(required=False)
    email = Email(
        required=False,
        allow_null=True,
        allow_blank=True,
        help_text="An empty one removes the address, and so does null if no other field is null. "
        "Giving an unconfirmed one again repeats its mail.",
    )
    language = Language(required=False)
    password = Password(required=False, help_text="Needed to change the email, if the account has a password.")
    username = Username(required=False, help_text="For a registered player who has none.")
    accepted_terms = Name(required=False, help_text="The `terms_version` that the player has accepted.")
    muted = List(child=TypeToMute(), max_length=50, required=False, help_text="The notice types not to push.")
    challenges_from = Choice(CHALLENGERS, required=False)
    avatar = Pattern(
        "[a-z0-9_-]*",
        _("Use only a-z, 0-9, _ and -."),
        max_length=32,
        required=False,
        allow_blank=True,
        help_text="The name of one of the app's own pictures. An empty one removes it.",
    )

    def to_internal_value(self, data: Any) -> Any:
        changes = super().to_internal_value(data)
        if data.get("email", "") is None and sum(value is None for value in data.values()) > 1:
            # Other nulls are the mark of a generated client, which did not mean this one either.
            del changes["email"]
        return changes

    def validate_email(self, email: str | None) -> str:
        return email or ""

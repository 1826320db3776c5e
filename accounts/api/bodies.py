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
    device_name = Name(
        max_length=100, required=False, help_text="A label for this device in `GET /me/devices`, such as its model."
    )


class GuestSignIn(SignIn):
    name = Name(
        required=False, help_text="The name that other players see. Without it, the server makes one like `Guest 1234`."
    )


class Registration(SignIn):
    username = Username(
        help_text="The name to sign in with. It must be unique, cannot contain `@`, and cannot be changed later. "
        "Letter case does not matter."
    )
    password = Password(
        help_text="At least 8 characters. It cannot be all digits, a common password, or too like the username or "
        "email address."
    )
    email = Email(
        required=False,
        help_text="The server sends a confirmation link to this email address. Once confirmed, the address can be "
        "used to sign in and to reset the password.",
    )
    name = Name(
        required=False,
        help_text="The name that other players see. The default is the name that the guest chose, or else the "
        "username.",
    )


class PasswordSignIn(SignIn):
    login = Text(max_length=254, help_text="A username or a confirmed email address.")
    password = Password(help_text="The account's password, exactly as the player typed it.")


class OpenIdSignIn(SignIn):
    provider = Text(max_length=100, help_text="One of the `oidc_providers` in `GET /app`, such as `apple`.")
    id_token = Text(
        max_length=16384,
        help_text="The ID token (a JWT) that the provider's SDK gave you. Get a new one for each sign-in.",
    )
    nonce = Text(
        max_length=1024,
        required=False,
        help_text="The nonce that you gave the provider, if any. The ID token must then contain this value, or its "
        "SHA-256 in hex.",
    )
    name = Name(
        required=False,
        help_text="The name that other players see. It is used only if this call creates an account, or turns a "
        "guest into one.",
    )
    password = Password(
        required=False,
        help_text="The caller's password. Required to link a new identity to an account that has a password.",
    )
    authorization_code = Text(
        max_length=4096,
        required=False,
        help_text="The authorization code from Sign in with Apple. It lets the server revoke Apple's tokens when the "
        "account is deleted, as the App Store requires.",
    )
    redirect_uri = Text(
        max_length=2048,
        required=False,
        help_text="The redirect URI with which you asked for `authorization_code`, on the web or Android. Leave it "
        "out with Apple's native sign-in sheet.",
    )


class Unlinking(Shape):
    id_token = Text(
        max_length=16384,
        required=False,
        help_text="A new ID token for the identity to unlink. Have the player sign in at the provider again to get it.",
    )
    password = Password(
        required=False,
        help_text="The account's password, instead of `id_token`. This works only if the account already had a "
        "password when the identity was linked.",
    )


class MailToken(Shape):
    token = Text(max_length=200, help_text="The `token` query parameter of the link in the email. It works once.")


class ResetRequest(Shape):
    email = Email(help_text="The account's confirmed email address.")


class PasswordReset(MailToken):
    password = Password(help_text="The new password. The rules are those of `POST /auth/register`.")


class Recovery(SignIn):
    token = Text(max_length=200, help_text="The `token` in the query of the link that support gave the player.")
    password = Password(required=False, help_text="A new password. Leave it out for a guest, or to keep the old one.")


class PasswordChange(Shape):
    current = Password(required=False, help_text="The current password. Required if the account has one.")
    password = Password(help_text="The new password. The rules are those of `POST /auth/register`.")


class DeviceChange(Shape):
    name = Name(max_length=100, required=False, help_text="A new label for the device.")
    push_token = Text(
        max_length=4096,
        required=False,
        allow_null=True,
        help_text="Only for a studio that sends pushes itself: the server passes this token to the studio's webhook "
        "with each notice. Null removes it. To have this server send the pushes, use `PUT /me/push` instead.",
    )

    def validate_push_token(self, token: str | None) -> str:
        return token or ""


class ProfileChange(Shape):
    name = Name(required=False, help_text="The name that other players see.")
    email = Email(
        required=False,
        allow_null=True,
        allow_blank=True,
        help_text="A new email address, to which the server sends a confirmation link. Send an unconfirmed address "
        "again to get another link. Send an empty string to remove the address. Null also removes it, unless another "
        "field in the body is null too.",
    )
    language = Language(required=False, help_text="The language of the player's emails and pushes.")
    password = Password(
        required=False,
        help_text="The current password. Required to change or remove `email`, if the account has a password. To set "
        "a new password, use `POST /me/password`.",
    )
    username = Username(
        required=False,
        help_text="Only for a registered player who has no username, such as one who signed in with Apple. It cannot "
        "be changed later. A guest gets a username from `POST /auth/register`.",
    )
    accepted_terms = Name(
        required=False, help_text="The `terms_version` from `GET /app`, once the player has accepted those terms."
    )
    muted = List(
        child=TypeToMute(),
        max_length=50,
        required=False,
        help_text="The types of notice that the player wants no pushes for. It replaces the whole list, so `[]` "
        "unmutes everything.",
    )
    challenges_from = Choice(
        CHALLENGERS,
        required=False,
        help_text="Who may challenge the player to a match: `anyone`, or only their `friends`.",
    )
    avatar = Pattern(
        "[a-z0-9_-]*",
        _("Use only a-z, 0-9, _ and -."),
        max_length=32,
        required=False,
        allow_blank=True,
        help_text="A name that your app gives to one of its own pictures, such as `fox`. An empty string removes the "
        "avatar.",
    )

    def to_internal_value(self, data: Any) -> Any:
        changes = super().to_internal_value(data)
        if data.get("email", "") is None and sum(value is None for value in data.values()) > 1:
            # Other nulls are the mark of a generated client, which did not mean this one either.
            del changes["email"]
        return changes

    def validate_email(self, email: str | None) -> str:
        return email or ""

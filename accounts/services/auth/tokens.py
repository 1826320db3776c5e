"""Random tokens, for devices and for links in mail."""

import hashlib
import secrets


def new_token() -> str:
    return secrets.token_urlsafe(32)


def hash_token(token: str) -> str:
    # A token is 256 random bits, so a quick hash is as safe as a slow one.
    return hashlib.sha256(token.encode()).hexdigest()

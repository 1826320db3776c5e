"""Read the private keys that a setting names, so that a wrong one stops the start."""

from pathlib import Path

import jwt

from common.apple import AppleKey
from config.env import WrongSetting


def read_key_file(name: str, key_file: str) -> bytes:
    if "PRIVATE KEY" in key_file or 'private_key"' in key_file:
        raise WrongSetting(name, "must have the path of its key_file, and not the key itself")
    try:
        return Path(key_file).expanduser().read_bytes()
    except (OSError, ValueError, RuntimeError) as error:
        reason = getattr(error, "strerror", None) or "it is no path"
        raise WrongSetting(name, f"has the key_file {key_file!r}, which cannot be read: {reason}") from None


def apple_key(name: str, team_id: str, key_id: str, key_file: str) -> AppleKey:
    key = AppleKey(team_id, key_id, read_key_file(name, key_file))
    try:
        key.sign({})
    except (jwt.PyJWTError, ValueError, TypeError, AttributeError):
        raise WrongSetting(name, f"has the key_file {key_file!r}, which is not a .p8 key from Apple") from None
    return key

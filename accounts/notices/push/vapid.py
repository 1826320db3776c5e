"""The key by which browsers' push services know this site (RFC 8292). All servers share it, in the database."""

from base64 import urlsafe_b64encode
from datetime import datetime, timedelta

import jwt
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat

from accounts.notices.models import VapidKey
from accounts.notices.push import transport
from common import times

# A token may last a day at most, and Apple asks for a new one at most hourly.
VALID_FOR, USED_FOR = timedelta(hours=12), timedelta(hours=6)


def key() -> VapidKey:
    """Made at its first use. Of servers that make one together, all get the one that was stored first."""
    return VapidKey.objects.filter(id=1).first() or VapidKey.objects.get_or_create(id=1, defaults=_new_pair())[0]


def _new_pair() -> dict[str, str]:
    private = ec.generate_private_key(ec.SECP256R1())
    point = private.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return {
        "pem": private.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()).decode(),
        "public": urlsafe_b64encode(point).rstrip(b"=").decode(),
    }


def authorization(key: VapidKey, origin: str, contact: str) -> str:
    token, _ = _token(key.pem, origin, contact)
    return f"vapid t={token}, k={key.public}"


@transport.cached_token
def _token(pem: str, origin: str, contact: str) -> tuple[str, datetime]:
    claims = {"aud": origin, "exp": int((times.now() + VALID_FOR).timestamp()), "sub": contact}
    return jwt.encode(claims, pem, "ES256"), times.now() + USED_FOR

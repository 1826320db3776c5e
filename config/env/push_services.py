"""The push services."""

import json
import os
import re
import ssl
from collections.abc import Callable, Collection
from typing import Any

import jwt

from accounts.notices.push.setup import ApnsSetup, FcmSetup, WebSetup
from config.env.keys import apple_key, read_key_file
from config.env.urls import address, join, split
from config.env.values import WrongSetting, from_json

NAME = "STB_PUSH"
APNS = {"apns": "https://api.push.apple.com", "apns_sandbox": "https://api.sandbox.push.apple.com"}
FCM = "https://fcm.googleapis.com"
WEB_HOSTS = (
    *("fcm.googleapis.com", "android.googleapis.com", "jmt17.google.com"),
    *("updates.push.services.mozilla.com", "*.push.apple.com", "*.notify.windows.com"),
)


def push() -> dict[str, Any]:
    """By the name that a device gives for its service."""
    try:
        given = from_json(NAME)
    except json.JSONDecodeError as error:
        raise WrongSetting(NAME, f"must be JSON, and is not at line {error.lineno}, column {error.colno}") from None
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        raise WrongSetting(NAME, 'must be JSON such as {"web": {"contact": "mailto:ops@example.org"}}')
    if unknown := sorted(given.keys() - _READERS.keys()):
        raise WrongSetting(NAME, f"has the service {unknown[0]!r}, which is not apns, fcm or web")
    if any(given.values()):
        _check_certificates()
    parts = (read(given[service]) for service, read in _READERS.items() if given.get(service) is not None)
    return {service: setup for part in parts for service, setup in part.items()}


def _check_certificates() -> None:
    if file := os.environ.get("SSL_CERT_FILE"):
        try:
            ssl.create_default_context(cafile=file)
        except OSError:
            raise WrongSetting(NAME, f"needs certificates, and none can be read in SSL_CERT_FILE, {file!r}") from None


def _fields(service: str, given: Any, needed: Collection[str], optional: str) -> dict[str, str]:
    """The needed ones, each of which is text."""
    if not isinstance(given, dict):
        raise WrongSetting(NAME, f'must give "{service}" an object with {", ".join(needed)}')
    if unknown := sorted(given.keys() - {*needed, optional}):
        known = ", ".join([*needed, optional])
        raise WrongSetting(NAME, f'has {unknown[0]!r} in "{service}", which takes only {known}')
    for name in needed:
        if not (isinstance(given.get(name), str) and given[name].strip()):
            raise WrongSetting(NAME, f'must give "{service}" a {name}, as text')
    if re.search('PRIVATE KEY|private_key"', given.get("key_file", "")):
        raise WrongSetting(NAME, f'must give "{service}" the path of its key_file, and not the key itself')
    return {name: given[name].strip() for name in needed}


def _apns(given: Any) -> dict[str, Any]:
    fields = _fields("apns", given, ("team_id", "key_id", "key_file", "topic"), "url")
    if not re.fullmatch(r"[\w.-]+", topic := fields.pop("topic"), re.ASCII):
        raise WrongSetting(NAME, f'must give "apns" the app\'s bundle id as its topic, not {topic!r}')
    key = apple_key(NAME, **fields)
    return {service: ApnsSetup(key, topic, _origin("apns", given, usual)) for service, usual in APNS.items()}


def _fcm(given: Any) -> dict[str, Any]:
    key_file = _fields("fcm", given, ("key_file",), "url")["key_file"]
    content, url = read_key_file(NAME, key_file), _origin("fcm", given, FCM)
    try:
        account = json.loads(content)
        project, email, pem, token_uri = (
            account[name].strip() for name in ("project_id", "client_email", "private_key", "token_uri")
        )
        key_id = account.get("private_key_id") or None
        jwt.encode({}, pem, "RS256", headers={"kid": key_id or ""})
        if not (re.fullmatch(r"\w[\w.:-]*", project, re.ASCII) and "@" in email):
            raise ValueError
    except (jwt.PyJWTError, ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise WrongSetting(NAME, f"has the key_file {key_file!r}, which is not a service account's JSON key") from None
    if _authority(token_uri, r"(/[!-~]*)?") is None:
        raise WrongSetting(NAME, f"has the key_file {key_file!r}, whose token_uri is not an https URL")
    return {"fcm": FcmSetup(project, email, key_id, pem, token_uri, url)}


def _web(given: Any) -> dict[str, Any]:
    contact = _fields("web", given, ("contact",), "hosts")["contact"]
    if mailbox := re.fullmatch(r"(?:mailto: ?)?([^\s@:<>]+@[^\s@:<>/]+)", contact, re.IGNORECASE):
        contact = f"mailto:{mailbox[1]}"
    if not (contact.isprintable() and (mailbox or _authority(contact, r"(/\S*)?"))):
        raise WrongSetting(NAME, f'must give "web" a contact such as mailto:ops@example.org, not {contact!r}')
    if (hosts := given.get("hosts")) is not None and not (hosts and isinstance(hosts, list)):
        raise WrongSetting(NAME, 'must give "web" its hosts as a list of one or more')
    return {"web": WebSetup(contact, tuple(map(_host, hosts)) if hosts else WEB_HOSTS)}


def _host(given: Any) -> str:
    wildcard = "*." if (written := str(given).strip()).startswith("*.") else ""
    if not isinstance(given, str) or (found := _authority(f"https://{written.removeprefix('*.')}", "")) is None:
        raise WrongSetting(NAME, f"has {given!r} among its hosts, which is not host, host:port or *.host")
    return wildcard + found


def _origin(service: str, given: dict[str, Any], usual: str) -> str:
    if given.get("url") is None:
        return usual
    if (found := _authority(str(given["url"]).strip(), "/?")) is None:
        raise WrongSetting(NAME, f'must give "{service}" a url of the form https://host or https://host:port')
    return f"https://{found}"


def _authority(url: str, rest: str) -> str | None:
    """The host, with any port but 443, if the URL is https and what follows them matches `rest`."""
    if not re.fullmatch(rf"https://[^\s/?#@]+{rest}", url, re.IGNORECASE):
        return None
    try:
        host, port = address(NAME, split(NAME, url, ("https",)))
    except WrongSetting:
        return None
    return join(host, None if port == 443 else port)


_READERS: dict[str, Callable[[Any], dict[str, Any]]] = {"apns": _apns, "fcm": _fcm, "web": _web}

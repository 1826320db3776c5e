"""What all the URLs have in common. A URL may hold a password, so no message repeats one."""

import re
from collections.abc import Collection
from ipaddress import IPv6Address
from urllib.parse import SplitResult, unquote_plus, urlsplit

import idna

from config.env.values import TRUTHS, WrongSetting, text, warn

ESCAPES = "In a password, write # / ? @ [ ] as %23 %2F %3F %40 %5B %5D"


def url(name: str, schemes: Collection[str]) -> str:
    if value := text(name):
        parts = split(name, value, schemes)
        if parts.scheme != "unix":
            address(name, parts)
    return value


def split(name: str, value: str, schemes: Collection[str], form: str = "") -> SplitResult:
    scheme, slashes, _ = value.lower().partition("://")
    if scheme not in schemes or not slashes:
        form = form or "a URL that starts with " + " or ".join(f"{scheme}://" for scheme in schemes)
        raise WrongSetting(name, f"must be {form}")
    try:
        parts = urlsplit(value)
    except ValueError:
        raise unreadable(name) from None
    if "@" in parts.fragment or re.search("[\ud800-\udfff]", value) or "%00" in parts.path:
        raise unreadable(name)
    if parts.fragment:
        warn(name, f"ends at its #, and the rest has no effect. {ESCAPES}")
    return parts


def unreadable(name: str) -> WrongSetting:
    return WrongSetting(name, f"has a host or port that cannot be read. {ESCAPES}")


def address(name: str, parts: SplitResult) -> tuple[str, int | None]:
    """The host as a browser sends it, in ASCII and with any brackets, and the port."""
    try:
        host, port = parts.hostname or "", parts.port
        if ":" in host:
            host = f"[{IPv6Address(host)}]"
        elif not host.isascii():
            host = idna.encode(host, uts46=True).decode()
    except ValueError:
        raise unreadable(name) from None
    if port == 0 or not re.fullmatch(r"\[.+\]|([\w-]{1,63}\.)*[\w-]{1,63}\.?", host):
        raise unreadable(name)
    return host, port


def join(host: str, port: int | None) -> str:
    return f"{host}:{port}" if port else host


class Options(dict[str, str]):
    """A URL's query. Its keys have no case or punctuation, so that `connectTimeout` is `connect_timeout`."""

    def __init__(self, name: str, query: str) -> None:
        self.name, self._written = name, {}
        # What looks like an option may be the end of a password that was not escaped.
        self._may_be_secret = "@" in query or "password" in query.lower()
        for pair in filter(None, query.split("&")):
            written, equals, value = map(unquote_plus, pair.partition("="))
            if "@" in written:
                raise unreadable(name)
            self._written[key := self.key(written)] = written
            if not equals and key in ("ssl", "tls", "starttls"):
                value = "true"
            if not value:
                warn(name, f"has {self.called(key)} with no value, which has no effect")
            elif self.setdefault(key, value) != value:
                raise WrongSetting(name, f"gives two values for {self.called(key)}")

    @staticmethod
    def key(written: str) -> str:
        return re.sub("[_-]", "", written.lower())

    def called(self, key: str) -> str:
        return "an option" if self._may_be_secret else f"the option {self._written[key]!r}"

    def flag(self, *keys: str) -> bool | None:
        """Take out a switch that goes by any of these names."""
        found = set()
        for key in filter(self.__contains__, keys):
            if (value := self.pop(key).lower()) not in TRUTHS:
                raise WrongSetting(self.name, f"must have true or false for {self._written[key]}")
            found.add(TRUTHS[value])
        if len(found) > 1:
            raise WrongSetting(self.name, f"turns {keys[0]} both on and off")
        return found.pop() if found else None

    def take(self, patterns: dict[str, str]) -> dict[str, str]:
        """Take out the options that these names spell, each of which must match its pattern."""
        taken = {option: self.pop(self.key(option)) for option in patterns if self.key(option) in self}
        for option, value in taken.items():
            if not re.fullmatch(patterns[option], value, re.DOTALL):
                raise WrongSetting(self.name, f"has a value that its option {option} cannot take")
        return taken

    def pass_over(self, *options: str) -> None:
        for key in map(self.key, options):
            if self.pop(key, None):
                warn(self.name, f"has {self.called(key)}, which has no effect here")

    def refuse_the_rest(self) -> None:
        if self:
            raise WrongSetting(self.name, f"has {self.called(next(iter(self)))} that it cannot take. Leave it out")

"""How much anyone may do. docs/limits.md lists these. STB_RATE_LIMITS=off lifts them all."""

import hashlib
from typing import NamedTuple

from django.conf import settings

from common import context, metrics
from common.errors import RateLimited
from common.limits import counters
from common.runtime import lanes

MINUTE, HOUR = 60, 3600


class Limit(NamedTuple):
    """`who` is a player, a login or a recipient. Without it, the count is for the caller's address."""

    name: str
    most: int
    seconds: int

    def hit(self, who: str | None = None) -> None:
        if lanes.is_first_time((self.name, who)):
            self._count(who, 1, self.most)

    def check(self, who: str | None = None) -> None:
        """Refuse if the next hit would be, without counting one."""
        self._count(who, 0, self.most - 1)

    def clear(self, who: str | None = None) -> None:
        if settings.RATE_LIMITS:
            counters.clear(self._key(who))

    def _count(self, who: str | None, hits: int, allowed: int) -> None:
        if settings.RATE_LIMITS:
            self._allow(counters.add(self._key(who), hits, self.seconds), allowed)

    def _allow(self, window: counters.Window, allowed: int) -> None:
        if window.hits > allowed:
            metrics.LIMITED.labels(self.name).inc()
            raise RateLimited(window.seconds_left)

    def _key(self, who: str | None) -> str:
        return f"stb:limit:{self.name}:{_hashed(who)}"


class GuessLimit(Limit):
    """Keeps hits by `share`, a login or else the caller's address, so that a success takes back only its own."""

    def hit(self, who: str | None = None, share: str | None = None) -> None:
        # A refused try is not counted, or each could add a share.
        self.check(who)
        self._count(who, 1, self.most, share)

    def take_back(self, who: str | None = None, share: str | None = None) -> None:
        if settings.RATE_LIMITS:
            counters.drop_share(self._key(who), _hashed(share))

    def _count(self, who: str | None, hits: int, allowed: int, share: str | None = None) -> None:
        if settings.RATE_LIMITS:
            self._allow(counters.add_share(self._key(who), _hashed(share), hits, self.seconds), allowed)

    def _key(self, who: str | None) -> str:
        # Redis keeps these as a hash, so they need a key of their own.
        return super()._key(who) + ":shares"


class ProcessLimit(Limit):
    """Each process counts for itself, so the event loop can do it."""

    def hit(self, who: str | None = None) -> None:
        if settings.RATE_LIMITS:
            self._allow(counters.add_here(f"{self.name} {who}", 1, self.seconds), self.most)


def _hashed(who: str | None) -> str:
    """So that Redis holds nobody's name or address."""
    return hashlib.sha256((context.address.get() if who is None else who).encode()).hexdigest()[:24]


# Every request counts against one of these. The windows are short where a whole school may share the count.
REQUESTS = ProcessLimit("requests", 3000, MINUTE)
STRANGERS_REQUESTS = ProcessLimit("strangers_requests", 2000, 10)
UNKNOWN_TOKENS = ProcessLimit("unknown_tokens", 2000, 10)
FILES = ProcessLimit("files", 30_000, MINUTE)
PROBES = ProcessLimit("probes", 1000, 10)

SIGN_UPS = Limit("sign_ups", 200, 10 * MINUTE)
SIGN_INS = Limit("sign_ins", 300, 10 * MINUTE)
WRONG_PASSWORDS = GuessLimit("wrong_passwords", 20, 15 * MINUTE)
GUESSES_AT_A_LOGIN = GuessLimit("guesses_at_a_login", 20, 15 * MINUTE)
# Apart from those, so that a stranger's guessing cannot stop the owner from changing the password.
PASSWORD_CHECKS = Limit("password_checks", 10, 15 * MINUTE)
MAILS_ASKED = Limit("mails_asked", 100, HOUR)
MAILS_RECEIVED = Limit("mails_received", 5, HOUR)
WRONG_INVITES = Limit("wrong_invites", 50, 10 * MINUTE)
REPORTS = Limit("reports", 20, HOUR)
EXPORTS = Limit("exports", 10, HOUR)
MERGES = Limit("merges", 30, HOUR)
SEARCHES = Limit("searches", 300, MINUTE)
FRIEND_REQUESTS = Limit("friend_requests", 200, HOUR)
PUSH_REGISTRATIONS = Limit("push_registrations", 300, HOUR)
DATA_WRITES = Limit("data_writes", 600, MINUTE)
NEW_MATCHES = Limit("new_matches", 60, MINUTE)
NEW_CONTESTS = Limit("new_contests", 30, HOUR)
COMMANDS = Limit("commands", 1200, MINUTE)
REACTIONS = Limit("reactions", 1, 2)
SOLVER = Limit("solver", 1200, MINUTE)

UNFINISHED_MATCHES = 100
STRANGERS_CHALLENGED = 50  # in a day
HOSTED_CONTESTS = 50
FRIENDS = 500
FRIEND_REQUESTS_SENT = 100
FRIEND_REQUESTS_RECEIVED = 1000
PUSH_DEVICES = 20
# These three are counted by each process for itself.
SOCKETS_FOR_AN_ACCOUNT = 32
SOCKETS_FOR_AN_ADDRESS = 500
FRAMES = Limit("frames", 1500, MINUTE)

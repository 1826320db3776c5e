"""Count every request as it arrives, by who sent it. That takes no thread, no query and no Redis."""

from collections import OrderedDict
from collections.abc import Mapping
from typing import Any

from cachetools import TTLCache

from common import limits
from common.limits import addresses
from common.runtime.shares import Owner
from common.runtime.threads import Rank

# Stands for the account of every token that this process has not yet found to be real, so making one up gains nothing.
UNKNOWN = "unknown"
MOST_TOKENS = 100_000

# By Python's salted hash, so that no token is kept. This only picks an allowance, and signs nobody in.
_accounts: OrderedDict[int, str] = OrderedDict()
# The accounts that have moved on this process in the last minute. Only the event loop uses it.
_playing: TTLCache[str, bool] = TTLCache(MOST_TOKENS, limits.MINUTE)


def remember(token: str, account: str) -> None:
    _accounts[hash(token)] = account
    if len(_accounts) > MOST_TOKENS:
        _accounts.popitem(last=False)


def account_of(token: str) -> str:
    return _accounts.get(hash(token), UNKNOWN)


def note_move(owner: Owner) -> None:
    if owner.account and owner.account != UNKNOWN:
        _playing[owner.account] = True


def rank_for(account: str | None, rank: Rank) -> Rank:
    """Whoever is playing goes ahead of newcomers, so that a busy server finishes what it has begun."""
    return Rank.PLAYER if rank is Rank.OTHER and account in _playing else rank


def address_of(scope: Mapping[str, Any]) -> str:
    return addresses.subscriber(addresses.of_scope(scope).address)


def admit(address: str, token: str | None) -> Owner:
    """Count a request, or raise RateLimited. Give a token only if the request is going to check it."""
    if token is None:
        limits.STRANGERS_REQUESTS.hit(address)
        return Owner(address)
    if (account := account_of(token)) == UNKNOWN:
        limits.UNKNOWN_TOKENS.hit(address)
        return Owner(address, UNKNOWN)
    # With the address, so that a stolen token, even a revoked one, cannot use up its owner's allowance.
    limits.REQUESTS.hit(f"{account} {address}")
    return Owner(address, account)


def count_refused_token(owner: Owner) -> None:
    """Count the request as a stranger's too, since that is what it has turned out to be."""
    if owner.account == UNKNOWN:
        limits.STRANGERS_REQUESTS.hit(owner.address)

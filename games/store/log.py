"""Read the log, and replay matches from it."""

import logging
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import lru_cache, reduce
from itertools import groupby
from operator import itemgetter
from uuid import UUID

import orjson

from common.db import sql
from common.errors import NotFound, Unavailable, gettext_noop
from common.runtime import lanes
from games import models
from games.engine.events import TYPES, Entry, Event
from games.engine.evolve import evolve, replay
from games.engine.state import Match
from games.store import cache
from games.store.cache import Stored

_ENTRIES = "SELECT seq, at, type, data FROM games_event WHERE match_id = %s AND seq > %s AND seq <= %s ORDER BY seq"
_IN_ORDER = "ORDER BY event.match_id, seq"
_LAST_SEQ = 2**31 - 1
# More events than this are not read on a thread that moves need.
LONG = 1000
# Events shorter than this, such as shuts, recur in match after match.
_SHORT = 80
# What reading a log can raise if a later version wrote it, or its rows were changed behind the triggers' back.
FAULTS = (AssertionError, AttributeError, LookupError, TypeError, ValueError)
_log = logging.getLogger(__name__)


class Unreadable(Unavailable):
    detail = gettext_noop("This server cannot read that match. It may be from a newer version. Try again in a moment.")


def entries(match_id: str, after: int = 0, until: int = _LAST_SEQ) -> list[Entry]:
    if until < _LAST_SEQ:
        _make_way_for(until - after)
    rows = sql.run(_ENTRIES, [UUID(match_id), after, min(until, after + LONG + 1) if lanes.is_quick() else until])
    _make_way_for(len(rows))
    with _reading(match_id):
        return [_entry(*row) for row in rows]


def logs(match_ids: Collection[str], types: Collection[str] = ()) -> dict[str, list[Entry]]:
    """Of those that can be read. With `types`, they hold only events of those."""
    found = {}
    of_types = f"AND type IN ({sql.marks(len(types))})" if types else ""
    statement = f"SELECT {{id}}, seq, at, type, data FROM games_event AS event WHERE {{among}} {of_types} {_IN_ORDER}"
    for match_id, log in groupby(sql.by_ids(statement, "match_id", match_ids, *types), itemgetter(0)):
        with suppress(Unreadable), _reading(match_id):
            found[match_id] = [_entry(*row[1:]) for row in log]
    return found


def replayed(found: Mapping[str, Sequence[Entry]]) -> Iterator[Match]:
    """The matches of those logs that can be replayed."""
    for match_id, log in found.items():
        with suppress(Unreadable):
            with _reading(match_id):
                match = replay(match_id, log)
            yield match


def secrets(match_ids: Collection[str]) -> dict[str, bytes]:
    return dict(sql.by_ids("SELECT {id}, dice FROM games_secret WHERE {among}", "match_id", match_ids))


def load(match_id: str) -> Stored:
    """The match as it is now."""
    if known := cache.get(match_id):
        # Reading the last known event again shows that the log is still the same one, and not a restored backup.
        tail = entries(match_id, after=known.match.version - 1)
        if tail and tail[0].at == known.match.updated_at:
            with _reading(match_id):
                match = reduce(evolve, tail[1:], known.match)
            # Otherwise it was reseeded, and the secret in memory is the old one.
            if match.commitment == known.match.commitment:
                cache.put(stored := Stored(match, known.secret))
                return stored
    if not (log := entries(match_id)):
        raise NotFound
    secret = sql.run("SELECT dice FROM games_secret WHERE match_id = %s", [UUID(match_id)])
    with _reading(match_id):
        cache.put(stored := Stored(replay(match_id, log), bytes(secret[0][0])))
    return stored


def load_many(versions: dict[str, int], updated_at: Mapping[str, datetime] | None = None) -> list[Stored]:
    """Those of the matches that can be read, in the order given, each at least at the version given.

    A match in memory is taken as it is only if its time agrees too: after a restore, a version may mean other events.
    """
    found = {}
    _make_way_for(sum(version for match_id, version in versions.items() if not cache.get(match_id)))
    for match_id, version in versions.items():
        known = cache.get(match_id)
        if known and (known.match.version, known.match.updated_at) == (version, (updated_at or {}).get(match_id)):
            found[match_id] = known
        elif known:
            with suppress(Unreadable, NotFound):
                found[match_id] = load(match_id)
    found |= {stored.match.id: stored for stored in _replay(versions.keys() - found.keys())}
    return [found[match_id] for match_id in versions if match_id in found]


def versions(match_ids: Collection[str]) -> dict[str, int]:
    return dict(sql.by_ids("SELECT {id}, version FROM games_match WHERE {among}", "id", match_ids))


def all_ids(batch: int = 200) -> Iterator[list[str]]:
    """Every match that has a log, in batches."""
    firsts = models.Event.objects.filter(seq=1).order_by("match_id").values_list("match_id", flat=True)
    found = list(firsts[:batch])
    while found:
        yield [str(match_id) for match_id in found]
        found = list(firsts.filter(match_id__gt=found[-1])[:batch])


def count() -> int:
    """How many matches have a log."""
    return models.Event.objects.filter(seq=1).count()


def changed_since(moment: datetime) -> list[str]:
    """The matches with an event from then on. It asks the log itself, since a match's row may be what is damaged."""
    events = models.Event.objects.filter(at__gte=moment).order_by("match_id")
    return [str(match_id) for match_id in events.values_list("match_id", flat=True).distinct()]


def _replay(match_ids: Collection[str]) -> Iterable[Stored]:
    found = logs(match_ids)
    secret_of = secrets(found)
    for match in replayed({match_id: found[match_id] for match_id in secret_of}):
        cache.put(stored := Stored(match, secret_of[match.id]))
        yield stored


def _make_way_for(events: int) -> None:
    if events > LONG:
        lanes.move_to(lanes.REPLAYS)


@contextmanager
def _reading(match_id: str) -> Iterator[None]:
    try:
        yield
    except FAULTS as error:
        _warn_once(match_id, repr(error))
        raise Unreadable from error


@lru_cache(maxsize=1024)
def _warn_once(match_id: str, reason: str) -> None:
    _log.warning("Match %s cannot be read, so it gets 503 and is left out of lists: %s", match_id, reason)


def _entry(seq: int, at: datetime, kind: str, data: str) -> Entry:
    return Entry(seq, at, (_short_event if len(data) < _SHORT else _event)(TYPES[kind], data))


def _event(kind: type[Event], data: str) -> Event:
    return kind.from_data(orjson.loads(data))


_short_event: Callable[..., Event] = lru_cache(maxsize=4096)(_event)

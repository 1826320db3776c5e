"""Check the stored matches against their logs, and make the derived rows again."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from common.db import sql
from common.db.chunks import batches, batches_by_weight
from common.db.sql import Row
from games import models
from games.engine.audit import Discrepancy, audit
from games.engine.events import Entry
from games.engine.evolve import replay
from games.engine.state import Match
from games.store import checks, log, projections
from games.store.projections import Finding

UNREADABLE = (log.Unreadable, *log.FAULTS)
EVENTS_AT_ONCE = 10_000
# By model.
Rows = Mapping[Any, Sequence[Row]]


def verify_match(match_id: str) -> str | None:
    """Say what is wrong with a stored match, if anything."""
    fault = checks.confirmed(lambda: _fault_of(match_id), lambda: _lock(match_id))
    return fault or _faults_outside_logs([match_id]).get(match_id)


def verify_totals_of(match_id: str) -> list[Finding]:
    """What `verify_all` finds in the totals of a match's players."""
    return [found for projection in projections.registered for found in projection.check_totals(match_id)]


def verify_all() -> Iterator[Finding]:
    """Every match, then whatever else is wrong. Safe while servers are taking moves."""
    for batch in log.all_ids():
        yield from _verify(batch)
    for projection in projections.registered:
        yield from projection.check_totals()
    beside = projections.tables() | {models.Secret: "match_id"}
    lost = {found for model, key in beside.items() for found in _without_log(model, key).values_list(key, flat=True)}
    yield from (Finding("Match", match_id, verify_match(match_id)) for match_id in sorted(map(str, lost)))


def verify_some(match_ids: Iterable[str]) -> Iterator[Finding]:
    """These matches, and the totals of their players, each once."""
    checked: dict[tuple[Any, str], set[UUID]] = {}
    for found in chain.from_iterable(map(_verify, batches(match_ids))):
        yield found
        for totals in (totals for projection in projections.registered for totals in projection.totals(found.id)):
            done = checked.setdefault((totals.model, totals.where), set())
            unchecked = totals._replace(players=set(totals.players) - done)
            done.update(unchecked.players)
            yield from (Finding("Player", str(player), fault) for player, fault in unchecked.faults())


def rebuild_all() -> Iterator[Finding]:
    """Every match, with the reason if it could not be rebuilt. Safe while servers are taking moves."""
    for batch in log.all_ids():
        sound = {*_sound(batch, replay)}
        yield from (Finding("Match", match_id, None if match_id in sound else _rebuild(match_id)) for match_id in batch)
    for model, key in projections.tables().items():
        _without_log(model, key).delete()
    for projection in projections.registered:
        projection.rebuild_totals()


def _verify(match_ids: Sequence[str]) -> Iterator[Finding]:
    secrets = log.secrets(match_ids)
    sound = {*_sound(match_ids, lambda match_id, entries: audit(match_id, entries, secrets[match_id]))}
    faults = _faults_outside_logs(sound)
    for match_id in match_ids:
        yield Finding("Match", match_id, faults.get(match_id) if match_id in sound else verify_match(match_id))


def _sound(match_ids: Sequence[str], match_of: Callable[[str, list[Entry]], Match]) -> Iterator[str]:
    """Those whose rows agree with their logs, from a few queries for them all. Any other needs a look of its own."""
    versions = log.versions(match_ids)
    for batch in batches_by_weight(versions, versions.__getitem__, EVENTS_AT_ONCE):
        logs, stored = log.logs(batch), _stored_rows(batch)
        for match_id, entries in logs.items():
            with suppress(Discrepancy, *UNREADABLE):
                if not _fault_in_rows(stored[match_id], projections.rows(match_of(match_id, entries), entries)):
                    yield match_id


def _faults_outside_logs(match_ids: Collection[str]) -> dict[str, str]:
    return dict(found for projection in reversed(projections.registered) for found in projection.check(match_ids))


def _rebuild(match_id: str) -> str | None:
    try:
        while True:
            # Rows may need the solver, which must not run under a lock.
            entries = log.entries(match_id)
            expected = projections.rows(replay(match_id, entries), entries)
            if not _fault_in_rows(_stored_rows([match_id])[match_id], expected):
                return None
            with transaction.atomic():
                _lock(match_id)
                if not log.entries(match_id, after=entries[-1].seq):
                    for model, rows in expected.items():
                        _replace(model, match_id, rows)
                    return None
    except UNREADABLE as error:
        return f"its log cannot be read ({error.__cause__ or error!r})"


def _replace(model: Any, match_id: str, rows: Sequence[Row]) -> None:
    stored = model.objects.filter(**{projections.tables()[model]: match_id}).values()
    for key in checks.by_key(model, stored).keys() - checks.by_key(model, rows).keys():
        model.objects.filter(pk=key if len(key) > 1 else key[0]).delete()
    sql.upsert(model, rows)


def _fault_of(match_id: str) -> str | None:
    try:
        if not (entries := log.entries(match_id)) or entries[0].seq != 1:
            return "it has rows, but its first event is missing"
        if (secret := log.secrets([match_id]).get(match_id)) is None:
            return "its secret is missing"
        match = audit(match_id, entries, secret)
    except Discrepancy as fault:
        return str(fault)
    except UNREADABLE as error:
        return f"its log cannot be read ({error.__cause__ or error!r})"
    return _fault_in_rows(_stored_rows([match_id])[match_id], projections.rows(match, entries))


def _fault_in_rows(stored: Rows, expected: Rows) -> str | None:
    for model, rows in expected.items():
        if fault := checks.difference(model, stored[model], rows):
            return fault
    return None


def _lock(match_id: str) -> None:
    models.Match.objects.select_for_update().filter(id=match_id).first()


def _stored_rows(match_ids: Collection[str]) -> Mapping[str, Rows]:
    found: dict[str, dict[Any, list[Row]]] = {match_id: defaultdict(list) for match_id in match_ids}
    for model, key in projections.tables().items():
        for row in model.objects.filter(**{f"{key}__in": match_ids}).values():
            found[str(row[key])][model].append(row)
    return found


def _without_log(model: Any, key: str) -> QuerySet[Any]:
    return model.objects.exclude(Exists(models.Event.objects.filter(match_id=OuterRef(key), seq=1)))

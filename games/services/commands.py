"""The one way that a match changes: load, decide, append, commit, announce."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Concatenate, NamedTuple, ParamSpec

from common import ids, limits, metrics, times
from common.db import database, sql
from common.errors import NotFound, Problem, gettext_noop
from common.runtime import lanes
from common.runtime.bus import bus
from games.engine import dice, lobby
from games.engine.draft import Draft
from games.engine.evolve import replay
from games.engine.state import Match
from games.models import Receipt
from games.services import present, updates
from games.services.lobby import quotas
from games.services.play import bots
from games.services.updates import Outcome, Update
from games.store import append, cache, listing, log, projections, receipts
from games.store.receipts import Claim

P = ParamSpec("P")
Decide = Callable[[Draft], None]


class KeyReused(Problem):
    status, code = 422, "idempotency_key_reused"
    title = gettext_noop("Idempotency key reused")
    detail = gettext_noop("You have used this key for another request. Make a new key for each command.")


class RowDisagrees(RuntimeError):
    """A match's derived row is damaged, so nothing can be appended to its log."""


class Sender(NamedTuple):
    """The player behind a command, and their idempotency key. `command_named` turns the key into a claim."""

    player: str
    key: str | None = None
    claim: Claim | None = None


Service = Callable[Concatenate[Sender, P], Outcome]


def command_named(name: str) -> Callable[[Service[P]], Service[P]]:
    """Make a service safe to repeat. `name` is stored in its requests' fingerprints, so it never changes."""

    def decorate(service: Service[P]) -> Service[P]:
        @wraps(service)
        def once(sender: Sender, /, *args: P.args, **kwargs: P.kwargs) -> Outcome:
            limits.COMMANDS.hit(sender.player)
            if sender.key is None:
                return service(sender, *args, **kwargs)
            claim = Claim.of(sender.player, sender.key, receipts.request_of(name, args, kwargs))
            # The key is looked up only after the attempt. A first try then costs no read, and a repeat that races
            # it cannot slip between a look-up and a write.
            try:
                outcome = service(sender._replace(claim=claim), *args, **kwargs)
            except (Problem, receipts.KeyTaken):
                if earlier := _earlier(sender, claim):
                    return earlier
                raise
            return outcome if outcome.entries else _earlier(sender, claim) or outcome

        return once

    return decorate


def create(
    setup: lobby.Setup,
    sender: Sender,
    *,
    local_names: Mapping[int, str] | None = None,
    secret: bytes | None = None,
    then: Decide | None = None,
    in_transaction: Callable[[str], None] | None = None,
) -> Outcome:
    """Make a match, with new dice unless it is given the `secret` of others.

    `then` adds to the first events. `in_transaction` gets the new id, and is committed with the match or not at all.
    """
    # Whoever asks for a quick match was checked before a seat was looked for.
    if not setup.quick:
        quotas.check_room(sender.player)
    limits.NEW_MATCHES.hit(sender.player)
    secret = secret or dice.new_secret()
    draft = Draft.of_new_match(ids.ordered_id(), lobby.create(setup, secret), secret, times.now())
    nothing = draft.match._replace(version=0)
    if then:
        then(draft)
    draft.add(lobby.start_if_full(draft.match))
    planned = _plan(nothing, draft, sender)
    with sql.transaction():
        if in_transaction:
            in_transaction(nothing.id)
        append.prepare(nothing, secret, local_names or {})
        return _store(planned)


def change(match_id: str, decide: Decide, sender: Sender | None = None) -> Outcome:
    """Run `decide` on the match and store what it adds to the draft. It runs again if a rival gets in first."""
    # The state in memory is tried first. Only a write proves it current, so no refusal is ever based on it.
    stored, is_guess = cache.get(match_id), True
    while True:
        if stored is None:
            stored, is_guess = log.load(match_id), False
        draft = Draft(stored.match, stored.secret, times.now())
        try:
            decide(draft)
            if draft.entries:
                return _store(_plan(stored.match, draft, sender))
            if not is_guess:
                return Outcome.of(draft.match, present.show(draft.match))
        except Problem:
            if not is_guess:
                raise
        except append.Overtaken:
            if not is_guess and log.load(match_id) == stored:
                raise RowDisagrees(f"The row of match {match_id} disagrees with its log: run `rebuild`.") from None
        stored = None


def change_as(sender: Sender, match_id: str, decide: Decide) -> Outcome:
    """`change`, for a player who has to be able to see the match."""

    def if_visible(draft: Draft) -> None:
        if not draft.match.visible_to(sender.player, draft.at):
            raise NotFound
        decide(draft)

    return change(match_id, if_visible, sender)


def _plan(before: Match, draft: Draft, sender: Sender | None) -> append.Change:
    """Let Hops play, and work out what else the events bring. This may need the solver, so it holds no lock."""
    bots.play(draft)
    if listing.are_affected(before, draft.match):
        lanes.step_aside()
    cause, claim = (sender.player, sender.claim) if sender else (None, None)
    return append.Change(before, draft, claim, projections.follow(before, draft, cause))


def _store(planned: append.Change) -> Outcome:
    before, match = planned.before, planned.draft.match
    outcome = Outcome.of(match, present.match_json(match, append.append(planned)), planned.draft.entries)
    database.after_commit(lambda: _announce(before, outcome))
    return outcome


def _announce(before: Match, outcome: Outcome) -> None:
    match = outcome.match
    bus.publish(updates.topic(match.id), Update.of(outcome).encode())
    if listing.are_affected(before, match):
        for player in before.members | match.members:
            bus.publish(updates.player_topic(player), f"{match.id} {match.version}")
    for entry in outcome.entries:
        metrics.EVENTS.labels(entry.event.type).inc()


def receipt_for(claim: Claim) -> Receipt | None:
    """Of the same request, made before. A key that came with another request is refused."""
    receipt = receipts.find(claim)
    if receipt and receipt.fingerprint.hex != claim.fingerprint:
        raise KeyReused from None
    return receipt


def _earlier(sender: Sender, claim: Claim) -> Outcome | None:
    if (receipt := receipt_for(claim)) is None:
        return None
    match = log.load(str(receipt.match_id)).match
    if not match.visible_to(sender.player):
        # They have left a private match since, and must not follow it by repeating an old command.
        match = replay(match.id, log.entries(match.id, until=receipt.last_seq))
    return Outcome.of(match, present.show(match), log.entries(match.id, receipt.first_seq - 1, receipt.last_seq))

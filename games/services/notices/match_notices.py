"""The types of notice about matches, and who gets which when a match changes."""

from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import partial

from django.utils.translation import gettext_noop

from accounts.notices import dispatch, interactions
from accounts.notices.notice import Notice
from accounts.notices.types import NoticeType, PushTiming, Words, declare
from common.errors import NotFound
from games.engine.draft import Draft
from games.engine.events import MatchCancelled, TurnEnded
from games.engine.state import UNFINISHED, Match
from games.services.notices import open_matches
from games.store import heartbeat, log
from games.store.projections import Projection, Write

# "Your turn" waits this long for a player who has the match open, or for a third of their clock if that is less.
LONGEST_HOLD = timedelta(seconds=10)


class MatchNotices(Projection):
    def follow(self, before: Match, draft: Draft, cause: str | None) -> Write | None:
        notices = dispatch.wanted([*_notices(before, draft.match, cause), *_cancellations(draft)])
        return partial(_store, notices) if notices else None


def _store(notices: list[Notice]) -> None:
    dispatch.post(notices)
    for notice in notices:
        if notice.type == "challenge_declined":
            interactions.record("challenge_declined", str(notice.player), [notice.recipient])


def about(match: Match, type: str, recipient: str, cause: str | None = None, detail: str = "") -> Notice:
    """Make a notice about a match. It is from the player who caused it, or else from another in the match."""
    others = (player for player in (cause, *match.players, match.host) if player and player != recipient)
    return Notice(type, recipient, match.updated_at, next(others, None), match.id, None, detail, match.version)


def mover_of(match: Match) -> str:
    assert match.turn
    return match.seat(match.turn.seat).player or str(match.host)


def _notices(before: Match, after: Match, cause: str | None) -> Iterator[Notice]:
    for type, recipient, detail in _news(before, after):
        if recipient != cause:
            notice = about(after, type, recipient, cause, detail)
            yield notice._replace(match=after.rematch, version=None) if detail == "rematch" else notice
    for decliner in _decliners(before, after):
        yield from (
            about(after, "challenge_declined", member, decliner) for member in after.members - {decliner, cause}
        )


def _cancellations(draft: Draft) -> list[Notice]:
    match, last = draft.match, draft.entries[-1].event
    if not (isinstance(last, MatchCancelled) and last.reason == "staff"):
        return []
    return [about(match, "match_cancelled", member)._replace(player=None) for member in match.members]


def _decliners(before: Match, after: Match) -> list[str]:
    if after.started_at:
        return []
    return [seat.held_for for seat in before.seats if seat.held_for and not after.seat(seat.number).held_for]


def _news(before: Match, after: Match) -> Iterator[tuple[str, str, str]]:
    """As (type, recipient, detail)."""
    if after.started_at and not before.started_at:
        yield from (("match_started", member, "") for member in after.members)
    if after.turn and (before.turn is None or (before.round, before.turn.seat) != (after.round, after.turn.seat)):
        yield "your_turn", mover_of(after), ""
    if after.result and not before.result:
        yield from (("match_finished", one, _outcome(after, one)) for one in after.members if after.moved_by(one))
    if after.rematch and after.rematch != before.rematch:
        yield from (("rematch_created", member, "rematch") for member in after.members)


def _outcome(match: Match, player: str) -> str:
    """Nothing, for a host of local seats alone, or where nobody won."""
    if (seat := match.seat_of(player)) is None or not (match.result and match.result.winners):
        return ""
    return "won" if seat.number in match.result.winners else "lost"


def _is_that_turn(notice: Notice, match: Match) -> bool:
    if not match.waits_for(notice.recipient):
        return False
    # A row that was queued in format 1 has no version.
    since = log.entries(match.id, notice.version) if notice.version and notice.version < match.version else []
    return not any(isinstance(entry.event, TurnEnded) for entry in since)


def _has_not_moved(notice: Notice, match: Match) -> bool:
    return match.turn is not None and match.waits_for(notice.recipient) and match.turn.since <= notice.at


def _is_a_welcome_challenge(notice: Notice, match: Match) -> bool:
    return match.status == "waiting" and notice.recipient in match.awaited and not _has_declined(notice)


def _has_declined(notice: Notice) -> bool:
    """Whether the recipient has declined this offer, or another of its maker's in the day before."""
    return notice.player in interactions.latest("challenge_declined", notice.recipient, notice.at - interactions.DAY)


def _judge(holds: Callable[[Notice, Match], bool], notice: Notice) -> bool:
    try:
        return holds(notice, log.load(str(notice.match)).match)
    except NotFound:
        return True  # Only what is known to be untrue is dropped.


def _until_the_seat_is_gone(notice: Notice, match: Match) -> PushTiming:
    return PushTiming(stale_at=match.due_at)


def _until_the_deadline(notice: Notice, match: Match) -> PushTiming:
    return PushTiming(stale_at=match.deadline_after(heartbeat.resumed_at))


def _unless_they_move(notice: Notice, match: Match) -> PushTiming:
    """Spare a player who is at the table, since Google lets only 20 pushes through in a row."""
    if not _has_not_moved(notice, match):
        return PushTiming(stale_at=notice.at)
    timing = _until_the_deadline(notice, match)
    if not open_matches.is_open(match, notice.recipient):
        return timing
    hold = min(LONGEST_HOLD, timedelta(seconds=match.clock_seconds / 3)) if match.clock_seconds else LONGEST_HOLD
    return timing._replace(held_until=notice.at + hold)


def _timed(timing: Callable[[Notice, Match], PushTiming], notice: Notice) -> PushTiming:
    try:
        return timing(notice, log.load(str(notice.match)).match)
    except NotFound:
        return PushTiming()


_HELD = gettext_noop("A seat is held for you.")
_REMATCH = gettext_noop("%(name)s wants a rematch")
_ENDED = gettext_noop("Your match with %(name)s has ended.")

declare(
    NoticeType(
        "challenge",
        Words(gettext_noop("%(name)s challenges you"), _HELD),
        words_by_detail={"rematch": Words(_REMATCH, _HELD)},
        outcomes={
            "accepted": gettext_noop("You accepted."),
            "declined": gettext_noop("You declined."),
            "withdrawn": gettext_noop("The offer was withdrawn."),
            "missed": gettext_noop("The match started without you."),
            "expired": gettext_noop("The offer ran out before you answered."),
        },
        still_true=partial(_judge, _is_a_welcome_challenge),
        push_timing=partial(_timed, _until_the_seat_is_gone),
        position=3,
    ),
    NoticeType(
        "challenge_declined",
        Words(gettext_noop("%(name)s declined"), gettext_noop("They will not play this match.")),
        position=4,
    ),
    NoticeType(
        "match_started",
        Words(gettext_noop("Your match has started"), gettext_noop("You are playing with %(name)s.")),
        text_without_player=gettext_noop("The first turn has begun."),
        in_inbox=False,
        webhook_by_default=True,
        still_true=partial(_judge, lambda notice, match: match.status == "playing"),
        push_timing=partial(_timed, _until_the_deadline),
        position=5,
    ),
    NoticeType(
        "your_turn",
        Words(gettext_noop("Your turn"), gettext_noop("%(name)s is waiting for you.")),
        text_without_player=gettext_noop("The dice are waiting for you."),
        in_inbox=False,
        webhook_by_default=True,
        still_true=partial(_judge, _is_that_turn),
        push_timing=partial(_timed, _unless_they_move),
        position=6,
    ),
    NoticeType(
        "clock_low",
        Words(gettext_noop("Your time is running out"), gettext_noop("Move soon in your match with %(name)s.")),
        text_without_player=gettext_noop("Move soon, or your turn ends."),
        in_inbox=False,
        still_true=partial(_judge, _has_not_moved),
        push_timing=partial(_timed, _until_the_deadline),
        position=7,
    ),
    NoticeType(
        "match_finished",
        Words(gettext_noop("Match over"), _ENDED),
        words_by_detail={
            "won": Words(gettext_noop("You won"), _ENDED),
            "lost": Words(gettext_noop("You lost"), _ENDED),
        },
        text_without_player=gettext_noop("Your match has ended."),
        outcomes={"voided": gettext_noop("This match was voided.")},
        still_true=partial(_judge, lambda notice, match: match.status == "finished"),
        position=8,
    ),
    NoticeType(
        "match_cancelled",
        Words(
            gettext_noop("The staff cancelled your match"), gettext_noop("It has no result, and counts for nothing.")
        ),
        position=11,
    ),
    NoticeType(
        "rematch_created",
        Words(_REMATCH, gettext_noop("Open the game to see it.")),
        in_inbox=False,
        pushed=False,
        webhook_by_default=True,
        still_true=partial(_judge, lambda notice, match: match.status in UNFINISHED and not _has_declined(notice)),
        muted_with="challenge",
    ),
)

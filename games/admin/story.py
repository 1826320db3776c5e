"""Tell a match for staff: each turn roll by roll, and a line for everything else."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games.engine import events as e
from games.engine.rules import Rules, Tiles

_ENDINGS = {
    "stuck": _("No tiles make the total."),
    "shut_the_box": _("The box is shut."),
    "timeout": _("The clock ran out."),
}
_CANCELLED = {
    "left": _("The match was cancelled: its host or last player left."),
    "abandoned": _("The match was cancelled as abandoned."),
    "staff": _("The match was cancelled by the staff."),
}


@dataclass
class Roll:
    dice: tuple[int, ...]
    shut: Tiles = ()

    @property
    def faces(self) -> str:
        return "".join(chr(ord("\N{DIE FACE-1}") + die - 1) for die in self.dice)

    @property
    def total(self) -> int:
        return sum(self.dice)


@dataclass
class Turn:
    at: datetime
    name: str
    open: Tiles
    rolls: list[Roll] = field(default_factory=list)
    score: int | None = None
    ending: str = ""


@dataclass
class Line:
    at: datetime
    text: str


def tell(shown: e.Json, entries: Sequence[e.Entry]) -> list[Turn | Line]:
    names = {seat["seat"]: seat["name"] for seat in shown["seats"]}
    story: list[Turn | Line] = []
    playing: dict[int, Turn] = {}
    for _seq, at, event in entries:
        if not isinstance(event, e.DiceRolled | e.TilesShut | e.TurnEnded):
            story.append(Line(at, _sentence(event, names)))
            continue
        if (turn := playing.get(event.seat)) is None:
            turn = playing[event.seat] = Turn(at, names[event.seat], Rules(**shown["rules"]).full_box)
            story.append(turn)
        if isinstance(event, e.DiceRolled):
            turn.rolls.append(Roll(event.dice))
        elif isinstance(event, e.TilesShut):
            turn.rolls[-1].shut = event.tiles
            turn.open = tuple(tile for tile in turn.open if tile not in event.tiles)
        else:
            turn.score, turn.ending = event.score, str(_ENDINGS.get(event.reason, event.reason))
            del playing[event.seat]
    return story


def _sentence(event: e.Event, names: dict[int, str]) -> str:
    winners = ", ".join(names[seat] for seat in getattr(event, "winners", ())) or gettext("nobody")
    match event:
        case e.MatchCreated():
            return gettext("The match was made.")
        case e.SeatTaken(seat):
            return gettext("Seat %(seat)s was taken.") % {"seat": seat}
        case e.SeatLeft(seat):
            return gettext("Seat %(seat)s was left.") % {"seat": seat}
        case e.MatchStarted():
            return gettext("The match started.")
        case e.SeatResigned(seat):
            return gettext("%(name)s resigned.") % {"name": names[seat]}
        case e.RoundEnded(number):
            return gettext("Round %(round)s went to %(winners)s.") % {"round": number, "winners": winners}
        case e.MatchFinished():
            return gettext("The match went to %(winners)s.") % {"winners": winners}
        case e.MatchCancelled(reason):
            return str(_CANCELLED.get(reason, reason))
        case e.MatchVoided():
            return gettext("The match was voided by the staff.")
        case e.RematchCreated():
            return gettext("A rematch was offered.")
    return event.type

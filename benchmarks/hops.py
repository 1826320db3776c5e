"""Play Hops's levels against one another, through the real rules and dice: `python -m benchmarks.hops [MATCHES]`."""

import random
import sys
from statistics import fmean

from common import times
from games.engine import decide, lobby
from games.engine.draft import Draft
from games.engine.events import LEVELS, Place
from games.engine.rules import Rules
from games.engine.state import Match
from games.solver import hops

SETUP = lobby.Setup(Rules(), (Place(0, "local"), Place(1, "local")), "private", None, False, None)


def play(levels: tuple[str, str], chance: random.Random) -> Match:
    secret = chance.randbytes(32)
    draft = Draft.of_new_match("simulated", lobby.create(SETUP, secret), secret, times.now())
    draft.add(lobby.start_if_full(draft.match))
    while turn := draft.match.turn:
        draft.add(decide.move(draft.match, secret, hops.choose(draft.match, levels[turn.seat], chance)))
    return draft.match


def first_seats_share(match: Match) -> float:
    assert match.result
    return (0 in match.result.winners) / len(match.result.winners)


def main(count: int = 10_000) -> None:
    chance = random.Random(1)
    print(f"| first seat | shuts the box | mean score | {' | '.join(f'wins against {level}' for level in LEVELS)} |")
    print("|---" * 6 + "|")
    for level in LEVELS:
        scores, shares = [], []
        for rival in LEVELS:
            matches = [play((level, rival), chance) for _ in range(count)]
            scores += [score for match in matches if (score := match.seats[0].score) is not None]
            shares.append(f"{fmean(map(first_seats_share, matches)):.1%}")
        print(f"| `{level}` | {scores.count(0) / len(scores):.1%} | {fmean(scores):.1f} | {' | '.join(shares)} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

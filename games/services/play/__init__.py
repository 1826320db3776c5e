"""A match in play: moves, Hops, clocks, hints, and what staff can do to it."""

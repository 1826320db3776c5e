"""The staff's screens and actions for players and matches."""

from games.admin import matches, players

__all__ = ["matches", "players"]

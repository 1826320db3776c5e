from games.models.derived import Match, Participant
from games.models.log import Event, LocalName, Receipt, Secret
from games.models.statistics import Rating, Rerating, Result, Standing
from games.models.upkeep import Notification, Pulse, Ticket

__all__ = [
    "Event",
    "LocalName",
    "Match",
    "Notification",
    "Participant",
    "Pulse",
    "Rating",
    "Receipt",
    "Rerating",
    "Result",
    "Secret",
    "Standing",
    "Ticket",
]

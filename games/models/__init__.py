from games.models.derived import HeldSeat, Match, Participant
from games.models.log import Event, LocalName, Receipt, Rematch, Secret
from games.models.merges import Merge
from games.models.statistics import Rating, Rerating, Result, Standing
from games.models.upkeep import Heartbeat, Notification, Reminder, Ticket

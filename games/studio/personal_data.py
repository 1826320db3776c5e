"""What this app holds about a player."""

from accounts import data_registry
from accounts.data_registry import PersonalData
from games.studio.models import FeedEntry

data_registry.register(
    "studio",
    [
        PersonalData(
            [FeedEntry],
            export="These last 30 days, and repeat what the account and its matches say.",
            erase="These hold only ids, and tell the studio's server of the erasure.",
            merge="An entry is never changed. A new one tells of the merge.",
        )
    ],
)

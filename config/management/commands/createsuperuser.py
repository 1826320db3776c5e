from typing import Any

from django.contrib.auth.management.commands import createsuperuser

from accounts.services.names import usernames
from config.startup import prepare_database


class Command(createsuperuser.Command):
    """Django's own, which here also works before the server has ever run, and refuses look-alike usernames."""

    def execute(self, *args: Any, **options: Any) -> Any:
        prepare_database()
        return super().execute(*args, **options)

    def _validate_username(self, username: str, *args: Any) -> str | None:
        """Django asks this of a username from the prompt, an option or the environment."""
        if refusal := super()._validate_username(username, *args):  # type: ignore[misc]
            return refusal
        return "Error: That username looks like one that is taken." if usernames.is_taken(username) else None

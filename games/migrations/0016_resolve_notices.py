"""Resolve the stored notices that no longer stand. What became of them is known only where they were accepted."""

from typing import Any

from django.db import migrations
from django.db.models import Case, Exists, OuterRef, Value, When


def resolve(apps: Any, schema_editor: Any) -> None:
    def rows(model: str) -> Any:
        return apps.get_model(model)._base_manager.using(schema_editor.connection.alias)

    def close(type: str, stands: Any, was_accepted: Any) -> None:
        outcome = Case(When(Exists(was_accepted), then=Value("accepted")), default=Value("over"))
        rows("notices.InboxEntry").filter(~Exists(stands), type=type, outcome="").update(outcome=outcome)

    theirs = {"match_id": OuterRef("match_id"), "player_id": OuterRef("recipient_id")}
    seated = rows("games.Participant").filter(**theirs, seat__isnull=False)
    close("challenge", rows("games.HeldSeat").filter(**theirs), seated)
    sides = rows("accounts.Friendship").filter(player_id=OuterRef("recipient_id"), other_id=OuterRef("player_id"))
    close("friend_request", sides.filter(state="received"), sides.filter(state="friend"))


class Migration(migrations.Migration):
    dependencies = [("games", "0015_bot_label"), ("notices", "0004_outcome")]

    operations = [migrations.RunPython(resolve, migrations.RunPython.noop)]

"""Fill in what the first release left empty, and tidy what it left behind."""

from collections import defaultdict
from typing import Any

from django.db import migrations
from django.db.models import Exists, OuterRef, Q

from common.db.chunks import batches
from common.db.database import Joined
from common.text import codes, lookalikes
from common.text.folding import plain_words

SEARCHED = ("name", "username", "email", "new_email")


def fill_in(apps: Any, schema_editor: Any) -> None:
    def rows(model: str) -> Any:
        return apps.get_model("accounts", model)._base_manager.using(schema_editor.connection.alias)

    players = rows("Player").filter(deleted_at=None)
    give_keys(players)
    guests = players.filter(is_guest=True, chose_name=False)
    guests.exclude(name__regex=r"^(Guest|Visitante) [0-9]{4}$").update(chose_name=True)

    # In the first release a username came with a password, and before any link.
    unknown = rows("Identity").filter(had_password=None)
    unknown.filter(player__username=None).update(had_password=False)
    unknown.update(had_password=True)

    for side in ("player", "other"):
        rows("Friendship").exclude(Exists(players.filter(id=OuterRef(side)))).delete()
    related = rows("Friendship").filter(player=OuterRef("blocker"), other=OuterRef("blocked"))
    for blocker, blocked in [*rows("Block").filter(Exists(related)).values_list("blocker", "blocked")]:
        rows("Friendship").filter(Q(player=blocker, other=blocked) | Q(player=blocked, other=blocker)).delete()

    merge_spellings(rows("RefusedWord"))


def give_keys(players: Any) -> None:
    behind = players.filter(Q(code=None) | ~Q(keyed_from=Joined(*SEARCHED)))
    for ids in batches([*behind.values_list("id", flat=True)]):
        for player in players.filter(id__in=ids).values("id", "code", *SEARCHED):
            code, username = player["code"], player["username"]
            while code is None or (code != player["code"] and players.filter(code=code).exists()):
                code = codes.new_code(8)
            written = " ".join(player[column] or "" for column in SEARCHED)
            players.filter(id=player["id"]).update(
                code=code,
                username_spelling=username and lookalikes.spelling(username),
                username_look=username and lookalikes.look(username),
                keyed_from=written,
                search_key=lookalikes.unaccented(written),
            )


def merge_spellings(words: Any) -> None:
    """The oldest spelling of a word stays, and refuses all that any of them did."""
    spellings = defaultdict(list)
    for word in words.order_by("id"):
        spellings["".join(plain_words(word.word))].append(word)
    for oldest, *others in spellings.values():
        if others:
            words.filter(id=oldest.id).update(whole_word=all(word.whole_word for word in (oldest, *others)))
            words.filter(id__in=[word.id for word in others]).delete()


class Migration(migrations.Migration):
    dependencies = [("accounts", "0007_outgoing_email")]

    operations = [
        # The last release still reads this index, so the database keeps it until the column `keyed_from` is dropped.
        migrations.SeparateDatabaseAndState(state_operations=[migrations.RemoveIndex("player", "player_unkeyed")]),
        migrations.RunPython(fill_in, migrations.RunPython.noop),
    ]

"""A new projection needs no change to the path of a move, `verify` or `rebuild`."""

from functools import partial
from uuid import UUID

import pytest
from django.core.management import CommandError, call_command
from django.db import connection, models
from django.test.utils import isolate_apps

from common.db import sql
from games.store import projections
from games.store.projections import Finding, Projection
from tests.support.client import LOCAL, ME, refused


@pytest.fixture
def rolls(database, monkeypatch):
    """A projection that counts each match's rolls."""
    with isolate_apps("games"):

        class Tally(models.Model):
            match_id = models.UUIDField(primary_key=True)
            rolls = models.IntegerField()

            class Meta:
                app_label = "games"

    class Rolls(Projection):
        tables, totals_are_right = {Tally: "match_id"}, True

        def follow(self, before, draft, cause):
            return partial(sql.upsert, Tally, self.rows(draft.match, ())[Tally])

        def rows(self, match, entries):
            return {Tally: [{"match_id": UUID(match.id), "rolls": match.rolls}]}

        def check_totals(self):
            return [] if self.totals_are_right else [Finding("Player", "ana", "is miscounted")]

        def rebuild_totals(self):
            self.totals_are_right = True

    monkeypatch.setattr(projections, "registered", [*projections.registered])
    projections.register(projection := Rolls())
    with connection.schema_editor() as editor:
        editor.create_model(Tally)
    yield projection, Tally.objects
    with connection.schema_editor() as editor:
        editor.delete_model(Tally)


def test_its_rows_are_written_verified_and_rebuilt(rolls, ana, capsys):
    projection, tallies = rolls
    match = ana.move(ana.create(ME, LOCAL))
    assert tallies.get().rolls == 1
    call_command("verify")

    tallies.update(rolls=7)
    tallies.create(match_id=ana.id, rolls=0)
    projection.totals_are_right = False
    with pytest.raises(CommandError):
        call_command("verify")
    assert capsys.readouterr().out.splitlines()[1:] == [
        f"Match {match['id']}: its tally row has rolls 7, but the log gives 1",
        "Player ana: is miscounted",
        f"Match {ana.id}: it has rows, but its first event is missing",
    ]

    call_command("rebuild")
    assert tallies.get().rolls == 1 and projection.totals_are_right


def test_a_write_that_fails_takes_its_move_with_it(rolls, ana, monkeypatch):
    match = ana.create()
    monkeypatch.setattr(rolls[0], "follow", lambda *change: lambda: 1 / 0)
    refused(ana.command(match, "roll"), 500, "server_error")
    assert ana.fetch(match) == match

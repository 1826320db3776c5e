"""Every table that names a player says how it is exported, erased and merged."""

import re
from uuid import UUID

from django.apps import apps

from accounts import data_registry
from accounts.data_registry import PersonalData
from accounts.models import Block, Device, Player
from accounts.services.auth import devices
from tests.support.client import LOCAL, ME, ok, play_out
from tests.support.database import dump
from tests.support.jobs import run_every_job

PERSONAL_COLUMN = re.compile("player|user|email|host|sender|recipient|friend|address|token$")


def declared():
    return [model._meta.db_table for data in data_registry.registered() for model in data.tables]


def test_a_table_with_a_column_for_a_player_is_declared_once():
    naming = {
        model._meta.db_table
        for model in apps.get_models(include_auto_created=True)
        for field in model._meta.concrete_fields
        if field.related_model is Player or PERSONAL_COLUMN.search(field.attname)
    }
    assert naming - set(declared()) == set() and len(declared()) == len(set(declared()))
    assert all(data.export and data.erase and data.merge for data in data_registry.registered())


def test_a_table_that_comes_to_hold_a_players_id_or_name_is_declared(api, member, settings):
    settings.WEBHOOK_URL, bia = "http://relay.example", api.register()
    member.quick()
    play_out(bia.quick(), member, bia)
    member.create(ME, LOCAL)
    ok(member.request("PUT", f"/me/blocks/{bia.id}"), 204)
    marks = (member.id, UUID(member.id).hex, "ana@example.org", LOCAL["name"])
    holding = {table for table, rows in dump().items() if any(mark in str(rows) for mark in marks)}
    assert len(holding) >= 10 and holding - set(declared()) == set()


def test_another_apps_holding_joins_the_export_and_the_erasure(ana, monkeypatch):
    erased = []
    monkeypatch.setattr(data_registry, "_by_app", {**data_registry._by_app})
    data_registry.register(
        "shop", [PersonalData([], lambda player: {"coins": 3}, lambda player: erased.append(player.name), "None.")]
    )
    assert ok(ana.get("/me/export"))["coins"] == 3
    ok(ana.post("/me/delete"), 204)
    assert erased == ["Ana", "Deleted player"]


def test_rows_that_raced_a_deletion_are_erased_later(ana, bia):
    player = Player.objects.get(id=ana.id)
    ok(ana.post("/me/delete"), 204)
    deleted_at = Player._base_manager.get(id=ana.id).deleted_at
    devices.open_session(player, "Late phone")
    Block.objects.create(blocker_id=bia.id, blocked=player)
    run_every_job()
    assert not Device.objects.filter(player=player).exists() and not Block.objects.exists()
    assert Player._base_manager.get(id=ana.id).deleted_at == deleted_at

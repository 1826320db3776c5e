"""What the staff's log holds, who reads it, and what an erasure takes out of it."""

from django.contrib.admin.models import CHANGE, LogEntry
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import translation

from accounts.models import Player
from tests.support.client import ok
from tests.support.database import dump
from tests.support.staff import log_lines

PLAYERS, MATCHES, REPORTS, LOG = "accounts/player", "games/match", "accounts/report", "admin/logentry/"
PORTUGUESE = {"Accept-Language": "pt-BR"}


def test_every_action_logs_what_it_changed(api, bia, root):
    ana = api.register("bela", name="Ana")
    root.act(MATCHES, "cancel", ana.against(bia)["id"])
    root.act(MATCHES, "void", bia.do(ana.against(bia), "resign")["id"])
    root.act(PLAYERS, "rename", ana.id, name='[["A": 1]]')
    for action in ("appoint", "dismiss", "sign_out"):
        root.act(PLAYERS, action, ana.id)
    assert [line.removesuffix(" | Because") for line in log_lines()] == [
        "Cancel the match | status: playing → cancelled",
        "Void the match | status: finished → voided",
        'Rename | name: “Ana” → “[["A": 1]]”',
        "Make a moderator | account: player → moderator",
        "Remove from the staff | account: moderator → player",
        "Sign out everywhere | devices: 1 → 0",
    ]


def test_an_entry_is_in_its_readers_language_and_not_its_writers(ana, root):
    form = {"action": "cancel", "_selected_action": ana.create()["id"], "confirmed": 1, "reason": "<i>playing"}
    root.post(f"/admin/{MATCHES}/", form, headers=PORTUGUESE)
    with translation.override("pt-br"):
        action, old, new = map(translation.gettext, ("Cancel the match", "playing", "cancelled"))
    history = f"{MATCHES}/{form['_selected_action']}/history/"
    for path in (LOG, f"{LOG}{LogEntry.objects.get().id}/change/", history):
        portuguese, english = root.get(f"/admin/{path}", headers=PORTUGUESE).text, root.page(path)
        assert "Cancel the match: &lt;i&gt;playing" in english and "playing → cancelled" in english
        assert f"{action}: &lt;i&gt;playing" in portuguese and f"{old} → {new}" in portuguese
        assert "Cancel the match" not in portuguese and "[[" not in english


def test_what_the_first_release_stored_is_read_as_it_was_typed(ana, root):
    stored = ["Banir: Grossa: de novo", "Ban", 'Ban: [["name", "a", "b"]] x', '[{"added": {}}]']
    for message in stored:
        LogEntry.objects.log_actions(root.player.id, Player.objects.filter(id=ana.id), CHANGE, message)
    assert log_lines() == ["Banir | Grossa: de novo", "Ban", 'Ban | [["name", "a", "b"]] x', "Added."]
    assert "Banir: Grossa: de novo" in root.page(LOG)


def test_nothing_personal_is_stored_where_the_first_release_does_not_erase(api, bia, root):
    ana = api.register("anastacia", name="Anastacia")
    root.act(MATCHES, "cancel", ana.against(bia)["id"], reason="Anastacia")
    root.act(REPORTS, "close", ok(bia.post("/reports", {"player": ana.id, "reason": "name"}), 201)["id"])
    root.act(PLAYERS, "rename", ana.id, name="Anastacia: 2", username_too="on")
    root.act(PLAYERS, "message", ana.id, text="Dear Anastacia")
    entries = LogEntry.objects.order_by("id")
    kept = [entry.change_message.partition(":")[0] for entry in entries]
    assert kept == ["Cancel the match", "Close the report", "Rename", "Send a message"]
    assert not entries.exclude(object_id=ana.id).filter(object_repr__icontains="anastacia").exists()


def test_history_is_a_part_of_the_log(ana, moderator, root):
    report = ok(ana.post("/reports", {"player": str(root.player.id), "reason": "name"}), 201)["id"]
    for row in (f"{MATCHES}/{ana.create()['id']}", f"{REPORTS}/{report}"):
        refusal = moderator.get(f"/admin/{row}/history/")
        assert refusal.status_code == 403 and "A superuser can" in refusal.text
        assert "/history/" not in moderator.page(f"{row}/change/") and "/history/" in root.page(f"{row}/change/")


def test_what_staff_wrote_about_others_outlives_an_erasure_without_the_name(api, bia, root):
    joao = api.register("jotinha", name="Zeferino", email="ja@example.org")
    match = bia.do(joao.against(bia), "resign")
    closed, still_open = (
        ok(joao.post("/reports", {"player": bia.id, "reason": "cheating", "text": "Mine"}), 201)["id"] for _ in range(2)
    )
    root.act(PLAYERS, "rename", joao.id, name="João Ávila")
    root.act(MATCHES, "void", match["id"], reason="Bia threw it to joao (JOTINHA, once Zeferino)")
    root.act(REPORTS, "close", closed, reason="Bia was warned; told ja@example.org")
    assert "1 open report that they made stays in the queue" in root.ask(PLAYERS, "erase", joao.id).text
    assert "1 open report about them goes" in root.ask(PLAYERS, "erase", bia.id).text
    root.act(PLAYERS, "erase", joao.id)
    assert log_lines()[:3] == [
        "Rename",
        "Void the match | status: finished → voided | Bia threw it to […] ([…], once […])",
        "Close the report | state: Open → Closed | Bia was warned; told […]",
    ]
    assert not any(name in str(dump()).lower() for name in ("zeferino", "ávila", "jotinha", "ja@example"))
    screen = root.page(f"{REPORTS}/{still_open}/change/")
    assert "erased with the reporter" in screen and 'value="close"' in screen and bia.id in screen
    ok(bia.post("/me/delete"), 204)
    assert log_lines()[1:3] == ["Void the match", "Close the report"]


def test_a_name_that_we_made_up_does_not_blank_a_common_word(api, bia, root):
    guest = api.guest()
    name = ok(guest.get("/me"))["name"]
    root.act(MATCHES, "cancel", guest.against(bia)["id"], reason=f"Bia insulted a guest, {name}")
    ok(guest.post("/me/delete"), 204)
    assert log_lines()[0].endswith("Bia insulted a guest, […]")


def test_an_erased_moderator_keeps_an_id_and_what_she_wrote(ana, moderator, root):
    her = str(moderator.player.id)
    moderator.act(PLAYERS, "ban", ana.id, reason="Ana was rude")
    root.act(PLAYERS, "dismiss", her)
    assert "are or were on the staff" in root.ask(PLAYERS, "erase", her).text
    root.act(PLAYERS, "erase", her)
    for page in (root.page(f"{PLAYERS}/{ana.id}/history/"), root.page(LOG, q=her)):
        assert f"Deleted player ({her})" in page and "Ana was rude" in page and "None" not in page


def test_naming_the_rows_costs_a_fixed_number_of_queries(api, ana, root):
    counts = []
    for rows in (1, 3):
        for other in (api.guest() for _ in range(rows)):
            root.act(MATCHES, "cancel", ana.against(other)["id"])
            root.act(REPORTS, "close", ok(ana.post("/reports", {"player": other.id, "reason": "name"}), 201)["id"])
        with CaptureQueriesContext(connection) as queries:
            root.page(LOG)
        counts.append(len(queries))
    assert counts[0] == counts[1]

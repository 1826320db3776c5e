"""What this app holds about a player."""

from accounts import data_registry
from accounts.data_registry import PersonalData
from accounts.models import Player
from common.db.chunks import pages_of
from games import models
from games.engine.events import Json
from games.services import present, queries
from games.services.account import deletion
from games.services.stats import profiles


def _export_ratings(player: Player) -> Json:
    history = pages_of(profiles.rating_history(str(player.id)), "ended_at", "match_id")
    return profiles.statistics(player) | {"ratings": map(profiles.rating_changes, history)}


def _export_matches(player: Player) -> Json:
    pages = pages_of(queries.participations(str(player.id), None), "created_at", "match_id")
    unreadable: list[str] = []
    records = queries.records_in_batches(([row.match for row in page] for page in pages), unreadable)
    # The second list is written out after the first has filled it.
    return {"matches": records, "unreadable_matches": iter([unreadable])}


def _export_matches_to_staff(player: Player) -> Json:
    def hidden_until_the_end(record: Json) -> Json:
        if not present.hidden_from_staff(match := record["match"]):
            return record
        known = {name: match[name] for name in ("id", "status", "created_at", "contest")}
        return {"match": known, "hidden_until": match["contest"]["ends_at"]}

    whole = _export_matches(player)
    return whole | {"matches": ([*map(hidden_until_the_end, batch)] for batch in whole["matches"])}


def _export_challenges(player: Player) -> Json:
    pages = pages_of(queries.awaiting(str(player.id)), "created_at", "id")
    return {"challenges": (present.show_many(queries.still_awaiting(str(player.id), page)) for page in pages)}


def _erase_beside_the_log(player: Player) -> None:
    if not models.Merge.objects.filter(guest_id=player.id).exists():
        deletion.erase_beside_the_log(models.Participant.objects.filter(player=player), player)


def _erase_what_waits(player: Player) -> None:
    models.Notification.objects.filter(recipient_id=player.id).delete()
    tickets = models.Ticket.objects.filter(player_id=player.id)
    if models.Merge.objects.filter(guest_id=player.id).exists():
        # That one goes with its match.
        tickets = tickets.exclude(match_id__in=queries.participations(str(player.id), None).values("match_id"))
    tickets.delete()


def _merge_what_waits(guest: Player, player: Player) -> None:
    models.Notification.objects.filter(recipient_id=guest.id).update(recipient_id=player.id)
    models.Notification.objects.filter(player_id=guest.id).update(player_id=player.id)


def _erase_merges(player: Player) -> None:
    """What has not been handed over yet is then an erased guest's, like any other."""
    for merge in models.Merge.objects.select_for_update().filter(player_id=player.id):
        deletion.erase_beside_the_log(models.Participant.objects.filter(player_id=merge.guest_id))
        models.Ticket.objects.filter(player_id=merge.guest_id).delete()
        deletion.finish_deletion.schedule(merge.guest_id)
        merge.delete()


def _merge_merges(guest: Player, player: Player) -> None:
    models.Merge.objects.filter(player_id=guest.id).update(player_id=player.id)


_HANDED_OVER = "The merge's job gives each match a `player_merged`, and these follow."


data_registry.register(
    "games",
    [
        PersonalData(
            [models.Result, models.Rating, models.Standing],
            export=_export_ratings,
            erase="These follow from the events, and the other players' ratings follow from them.",
            merge=_HANDED_OVER,
        ),
        # Before the rest, so that a merge under way has ended its step.
        PersonalData([models.Merge], "This lasts a day, and the matches tell of it.", _erase_merges, _merge_merges),
        PersonalData(
            [models.Event, models.Participant, models.LocalName],
            _export_matches,
            _erase_beside_the_log,
            _HANDED_OVER,
            _export_matches_to_staff,
        ),
        PersonalData(
            [models.HeldSeat],
            export=_export_challenges,
            erase="These follow from the events, and the deletion's job declines the seats.",
            merge=_HANDED_OVER,
        ),
        PersonalData(
            [models.Ticket, models.Notification], "These only point at a match.", _erase_what_waits, _merge_what_waits
        ),
    ],
)

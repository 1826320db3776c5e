from django.apps import AppConfig
from django.conf import settings
from django.db.models.signals import post_migrate, post_save
from django.utils.translation import gettext_lazy as _


class GamesConfig(AppConfig):
    name = "games"
    verbose_name = _("Games")

    def ready(self) -> None:
        # Importing a module also declares its jobs.
        from accounts import signals
        from accounts.notices import dispatch
        from games.services.account import bans, blocks, deletion, merge, renames, sign_outs  # noqa: F401
        from games.services.lobby import quick_matches, rematches  # noqa: F401
        from games.services.notices import list_changes, match_notices, outcomes, reminders, webhook  # noqa: F401
        from games.services.stats.statistics import Statistics
        from games.store import listing, projections, standings, triggers

        projections.register(
            listing.Listing(),
            Statistics(),
            match_notices.MatchNotices(),
            outcomes.NoticeOutcomes(),
            list_changes.ListChanges(),
            quick_matches.ShortClocks(),
            blocks.BlockedSeats(),
        )
        dispatch.register(webhook.WebhookChannel())
        signals.banned.connect(bans.on_ban)
        signals.blocked.connect(blocks.on_block)
        signals.renamed.connect(renames.on_rename)
        signals.signed_out.connect(sign_outs.on_sign_out)
        # SQLite drops a table's triggers whenever a migration rebuilds it.
        post_migrate.connect(triggers.install, sender=self)
        post_save.connect(standings.note_registration, sender=settings.AUTH_USER_MODEL)

from django.apps import AppConfig
from django.conf import settings
from django.db.models.signals import post_migrate, post_save
from django.utils.translation import gettext_lazy as _


class GamesConfig(AppConfig):
    name = "games"
    verbose_name = _("Games")

    def ready(self) -> None:
        from games.services.notifications import Notifications
        from games.services.statistics import Statistics
        from games.store import projections, rows, standings, triggers

        projections.register(rows.Listing(), Statistics(), Notifications())
        # SQLite drops a table's triggers whenever a migration rebuilds it.
        post_migrate.connect(triggers.install, sender=self)
        post_save.connect(standings.note_registration, sender=settings.AUTH_USER_MODEL)

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class StudioConfig(AppConfig):
    name = "games.studio"
    verbose_name = _("Studio")

    def ready(self) -> None:
        from games.studio import entries

        entries.connect()

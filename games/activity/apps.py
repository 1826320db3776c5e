from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class ActivityConfig(AppConfig):
    name = "games.activity"
    verbose_name = _("Activity")

    def ready(self) -> None:
        from accounts.services import staff
        from games.activity import counting  # noqa: F401 - it declares a job

        staff.DAILY_WORK.append("view_day")

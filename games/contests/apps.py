from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class ContestsConfig(AppConfig):
    name = "games.contests"
    verbose_name = _("Contests")

    def ready(self) -> None:
        from accounts import signals
        from accounts.notices import wording
        from accounts.services import staff
        from games.contests import daily, merging, notices, present, renames, scoring  # noqa: F401
        from games.services.account import merge
        from games.store import projections

        projections.register(scoring.Boards())
        merge.boards_that_stay.append(merging.boards_that_stay)
        wording.contest_namers.append(present.names)
        signals.renamed.connect(renames.on_rename)
        staff.DAILY_WORK.extend(["view_contest", "add_contest", "cancel_contest"])

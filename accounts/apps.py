from django.apps import AppConfig
from django.contrib.admin import apps as admin
from django.db.models.signals import post_migrate
from django.utils.module_loading import autodiscover_modules
from django.utils.translation import gettext_lazy as _


class AccountsConfig(AppConfig):
    name = "accounts"
    verbose_name = _("Accounts")

    def ready(self) -> None:
        from accounts import checks  # noqa: F401
        from accounts.services import staff

        post_migrate.connect(staff.after_migrating, sender=self)
        autodiscover_modules("personal_data")


class StaffSiteConfig(admin.AdminConfig):
    default = False
    default_site = "accounts.admin_site.StaffSite"

from django.apps import AppConfig
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured


class SandboxConfig(AppConfig):
    name = "games.sandbox"

    def ready(self) -> None:
        if not settings.SANDBOX:
            raise ImproperlyConfigured("Take games.sandbox out of INSTALLED_APPS. `serve --sandbox` adds it.")
        from games.sandbox import loaded_dice
        from games.services.play import moves

        moves.pick_nonce = loaded_dice.pick_nonce

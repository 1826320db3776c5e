from django.apps import AppConfig


class PlayerDataConfig(AppConfig):
    name = "accounts.player_data"

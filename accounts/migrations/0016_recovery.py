from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0015_removed_names"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="player",
            options={
                "default_permissions": ("view",),
                "permissions": [
                    ("moderate_player", "Can ban, rename and sign out a player"),
                    ("export_player", "Can export a player's data"),
                    ("erase_player", "Can erase a player"),
                    ("recover_player", "Can make a link that hands over a player's account"),
                ],
                "verbose_name": "player",
                "verbose_name_plural": "players",
            },
        ),
        migrations.AlterField(
            model_name="mailtoken",
            name="purpose",
            field=models.CharField(
                choices=[
                    ("confirm", "Confirm"),
                    ("reset", "Reset"),
                    ("recover", "Recover"),
                    ("enroll", "Enroll"),
                    ("changed", "Changed"),
                    ("linked", "Linked"),
                    ("recovery", "Recovery"),
                ],
                max_length=8,
            ),
        ),
        migrations.AlterField(
            model_name="outgoingemail",
            name="purpose",
            field=models.CharField(
                choices=[
                    ("confirm", "Confirm"),
                    ("reset", "Reset"),
                    ("recover", "Recover"),
                    ("enroll", "Enroll"),
                    ("changed", "Changed"),
                    ("linked", "Linked"),
                    ("recovery", "Recovery"),
                ],
                max_length=8,
            ),
        ),
    ]

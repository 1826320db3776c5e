from django.db import migrations, models


class Migration(migrations.Migration):
    """New names in Python. The table is unchanged."""

    dependencies = [("games", "0007_held_seats")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameModel("Pulse", "Heartbeat"),
                migrations.AlterModelTable("Heartbeat", "games_pulse"),
                migrations.RenameField("Heartbeat", "held_until", "paused_until"),
                migrations.AlterField(
                    "Heartbeat", "paused_until", models.DateTimeField(null=True, db_column="held_until")
                ),
            ]
        )
    ]

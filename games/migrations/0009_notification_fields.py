from django.db import migrations, models


class Migration(migrations.Migration):
    """Give the model the field names of the other stored notices. The table does not change."""

    dependencies = [
        ("games", "0008_heartbeat"),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameField("notification", "player_id", "recipient_id"),
                migrations.RenameField("notification", "from_player_id", "player_id"),
                migrations.AlterField("notification", "recipient_id", models.UUIDField(db_column="player_id")),
                migrations.AlterField(
                    "notification", "player_id", models.UUIDField(db_column="from_player_id", null=True)
                ),
            ],
        ),
    ]

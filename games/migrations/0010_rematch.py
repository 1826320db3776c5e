from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("games", "0009_notification_fields")]

    operations = [
        migrations.CreateModel(
            name="Rematch",
            fields=[
                ("match_id", models.UUIDField(primary_key=True, serialize=False)),
                ("follows_id", models.UUIDField(db_index=True)),
            ],
            options={"default_permissions": ()},
        ),
        migrations.AddField(model_name="merge", name="answer", field=models.IntegerField(null=True)),
        # The last release still reads these indexes, so the database keeps them until `holds_version` is dropped.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RemoveIndex("match", "match_lagging"),
                migrations.RemoveIndex("participant", "participant_undated"),
            ]
        ),
    ]

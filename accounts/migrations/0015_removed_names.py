from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0014_languages"),
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.AddField(
            model_name="player",
            name="former_username",
            field=models.TextField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="player",
            name="removed_names",
            field=models.JSONField(editable=False, null=True),
        ),
    ]

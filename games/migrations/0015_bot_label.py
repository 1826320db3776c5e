from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0014_drop_like_indexes"),
    ]

    operations = [
        migrations.AlterField(
            model_name="match",
            name="kind",
            field=models.CharField(
                choices=[
                    ("solo", "solo"),
                    ("bot", "against the bot"),
                    ("local", "one device"),
                    ("online", "online"),
                    ("quick", "quick match"),
                ],
                max_length=16,
                verbose_name="kind",
            ),
        ),
    ]

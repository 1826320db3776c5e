from django.db import migrations, models

import common.text.languages


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0013_avatar"),
    ]

    operations = [
        migrations.AlterField(
            model_name="player",
            name="language",
            field=models.CharField(
                choices=common.text.languages.choices, default="en", max_length=8, verbose_name="language"
            ),
        ),
    ]

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("notices", "0003_interaction"),
    ]

    operations = [
        migrations.AddField(
            model_name="inboxentry",
            name="outcome",
            field=models.CharField(db_default="", max_length=16),
        ),
    ]

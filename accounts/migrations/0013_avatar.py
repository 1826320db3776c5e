from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0012_change"),
    ]

    operations = [
        migrations.AddField(
            model_name="player",
            name="avatar",
            field=models.CharField(editable=False, max_length=32, null=True),
        ),
    ]

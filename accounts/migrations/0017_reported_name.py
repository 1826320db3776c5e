from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0016_recovery"),
    ]

    operations = [
        migrations.AddField(
            model_name="report",
            name="name",
            field=models.CharField(max_length=40, null=True, verbose_name="name when reported"),
        ),
        migrations.AddField(
            model_name="report",
            name="username",
            field=models.CharField(max_length=40, null=True, verbose_name="username when reported"),
        ),
    ]

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("games", "0011_fill_in_format_1")]

    operations = [migrations.AddField("match", "keys_expired", models.BooleanField(db_default=False))]

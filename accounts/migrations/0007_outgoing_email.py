from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    """A new name in Python. The table is unchanged."""

    dependencies = [("accounts", "0006_search_key")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameModel("Letter", "OutgoingEmail"),
                migrations.AlterModelTable("OutgoingEmail", "accounts_letter"),
                migrations.AlterField(
                    "OutgoingEmail",
                    "player",
                    models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+"),
                ),
            ]
        )
    ]

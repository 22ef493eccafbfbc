from django.db import migrations

import kbpweb.runs.models


class Migration(migrations.Migration):
    dependencies = [
        ("runs", "0004_alter_run_state"),
    ]

    operations = [
        migrations.AlterField(
            model_name="response",
            name="features",
            field=kbpweb.runs.models.JSONTextField(default=dict),
        ),
    ]

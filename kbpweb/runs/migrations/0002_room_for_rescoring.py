"""Rescoring rewrites every response. With room on its own page that touches no index, and the old row is freed at once."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("runs", "0001_initial")]

    operations = [
        migrations.RunSQL(
            "ALTER TABLE runs_response SET (fillfactor = 50)", "ALTER TABLE runs_response RESET (fillfactor)"
        )
    ]

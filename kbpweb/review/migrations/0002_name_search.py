from django.contrib.postgres.operations import TrigramExtension
from django.db import migrations


class Migration(migrations.Migration):
    """Lets the review list find part of an entity's name without reading every query."""

    dependencies = [("review", "0001_initial"), ("queries", "0001_initial")]

    operations = [
        TrigramExtension(),
        migrations.RunSQL(
            "CREATE INDEX query_name_parts ON queries_query USING gin (upper(name::text) gin_trgm_ops)",
            "DROP INDEX query_name_parts",
        ),
    ]

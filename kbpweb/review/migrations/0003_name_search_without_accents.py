from typing import Any

from django.db import migrations

UNACCENTED = r"""CASE WHEN octet_length(name::text) = length(name::text) THEN name::text
    ELSE regexp_replace(normalize(name::text, NFKD), '[\u0300-\u036f]', '', 'g') END"""


def index_on(expression: str) -> list[Any]:
    return [
        "DROP INDEX query_name_parts",
        f"CREATE INDEX query_name_parts ON queries_query USING gin (upper({expression}) gin_trgm_ops)",
        "ANALYZE queries_query",
    ]


class Migration(migrations.Migration):
    dependencies = [("review", "0002_name_search")]

    operations = [migrations.RunSQL(index_on(UNACCENTED), index_on("name::text"))]

from collections.abc import Iterable

from django.core.exceptions import ValidationError

from extraction.formats.files import one_line
from extraction.formats.limits import MAX_NAME_LENGTH
from kbpweb.queries.models import Query

MAX_ALIASES = 200


def clean_aliases(name: str, aliases: Iterable[str]) -> list[str]:
    cleaned = [alias for alias in dict.fromkeys(map(one_line, aliases)) if alias and alias != name]
    if len(cleaned) > MAX_ALIASES:
        raise ValidationError(f"A query can have at most {MAX_ALIASES} aliases.")
    if any(len(alias) > MAX_NAME_LENGTH for alias in cleaned):
        raise ValidationError(f"An alias can have at most {MAX_NAME_LENGTH} characters.")
    return cleaned


def set_aliases(query: Query, aliases: Iterable[str]) -> None:
    """The next run reads the query's documents again."""
    query.aliases = clean_aliases(query.name, aliases)
    query.save(update_fields=["aliases"])

"""Finding typed words in a column, whatever their case and accents."""

from typing import Any

from django.db.models import F, Func, Q, TextField, Value
from django.db.models.lookups import IContains


class _Unaccented(Func):
    """Drops the marks that `extraction.text` drops. The index query_name_parts repeats this expression."""

    output_field = TextField()

    def as_sql(self, compiler: Any, connection: Any, *args: Any, **kwargs: Any) -> Any:
        argument, parameters = compiler.compile(self.source_expressions[0])
        text = f"({argument})::text"
        stripped = rf"regexp_replace(normalize({text}, NFKD), '[\u0300-\u036f]', '', 'g')"
        # Most text is ASCII, and this test takes a fraction of the time.
        return f"(CASE WHEN octet_length({text}) = length({text}) THEN {text} ELSE {stripped} END)", [*parameters] * 4


def holds(column: str, text: str) -> Q:
    return Q(IContains(_Unaccented(F(column)), _Unaccented(Value(text))))

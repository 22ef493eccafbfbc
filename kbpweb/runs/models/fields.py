from typing import Any

import orjson
from django.db import models


class JSONTextField(models.JSONField):
    """JSON that SQL never looks into. As text it is smaller than jsonb, and several times quicker to read."""

    def db_type(self, connection: Any) -> str:
        return "text"

    def get_db_prep_value(self, value: Any, connection: Any, prepared: bool = False) -> str:
        return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY).decode()

    def from_db_value(self, value: str | None, expression: Any, connection: Any) -> Any:
        return None if value is None else orjson.loads(value)

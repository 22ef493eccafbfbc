"""What people put into a collection, as plain data. When a column moves, follow it here and leave the dumps alone."""

import json

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models.functions import MD5

_FILL = ("query__external_id", "slot", "value")
_JUDGMENT = (
    *("token", "reviewer__username", "verdict", "queue", "blind", "confidence", "probability", "created_at"),
    *("document__external_id", "evidence_start", "evidence_end", "corrects", "undoes", "batch__token"),
)


def contents(collection):
    tables = {
        "members": collection.memberships.values_list("user__username", "role"),
        "documents": collection.documents.values_list("external_id", "title", "date", MD5("text")),
        "queries": collection.queries.values_list("external_id", "name", "type", "aliases"),
        "reference facts": collection.reference_facts.values_list("name", "slot", "value"),
        "imported responses": collection.queries.exclude(imported_responses=None).values_list(
            "external_id", "imported_responses__pipeline", "imported_responses__response__value"
        ),
        "judgments": collection.judgments.values_list("pk", *(f"fill__{name}" for name in _FILL), *_JUDGMENT),
        "judged fills": collection.fills.exclude(judgments=None).values_list("pk", "verdict", "rejected_evidence"),
        "audit": collection.draws.values_list("fill", "probability"),
        "models": collection.model_versions.values_list("number", "is_live", "weights__bias", "retraining__correct"),
    }
    return json.loads(
        json.dumps({name: list(rows.order_by("pk")) for name, rows in tables.items()}, cls=DjangoJSONEncoder)
    )

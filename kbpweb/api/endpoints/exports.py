from django.http import StreamingHttpResponse
from ninja import Field, Query, Router, Schema

from kbpweb.api.schemas import Id, one_of
from kbpweb.api.tokens import Request
from kbpweb.corpus.access import collection_for
from kbpweb.exports.service import FORMATS, Export, Selection
from kbpweb.exports.views import download_response

router = Router()

_FILE = {"description": "The file.", "content": {format.content_type: {} for format in FORMATS.values()}}


class Choices(Schema):
    format: str = one_of(FORMATS, default="jsonl")
    fills: Selection = Selection.CHOSEN
    precision: float | None = Field(None, gt=0, lt=1, description="For `accepted`. By default the audit's.")
    query_id: list[Id] = Field([], description="By default every query.")


@router.get("/{int:collection_id}/export", openapi_extra={"responses": {200: _FILE}})
def export(request: Request, collection_id: int, choices: Query[Choices]) -> StreamingHttpResponse:
    collection = collection_for(request.auth, collection_id)
    query_ids = choices.query_id or None
    return download_response(Export(collection, choices.format, choices.fills, choices.precision, query_ids))

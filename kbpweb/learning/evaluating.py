"""Running the paper's experiments on a collection's stored responses."""

from collections.abc import Callable

from django.db.models import Exists, OuterRef, Q, QuerySet

from extraction.errors import InputError
from extraction.evaluation.election import Row
from extraction.evaluation.experiments import TooFewLabels, evaluate
from extraction.evaluation.tables import Report
from extraction.slots import SLOTS
from extraction.systems import SYSTEMS
from extraction.training.keys import Answer, AnswerKey, spelling
from kbpweb.corpus.models import Collection
from kbpweb.runs.models import IS_CORRECT, MANUAL, Fill, Response, Verdict


def evaluate_collection(
    collection: Collection,
    key: AnswerKey | None = None,
    ablation: bool = True,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Report:
    """Without a key, use the verdicts, and only the queries that have some."""
    queries, fills = collection.queries.all(), collection.fills.all()
    if key is None:
        queries = queries.filter(pk__in=fills.filter(verdict__in=IS_CORRECT).values("query"))
        # The vote on a slot of which nothing is judged can neither earn nor cost.
        judged = fills.filter(Q(verdict__in=IS_CORRECT) | ~Q(rejected_evidence=[]))
        fills = fills.filter(Exists(judged.filter(query=OuterRef("query"), slot=OuterRef("slot"))), query__in=queries)
    types = dict(queries.values_list("external_id", "type"))
    if key and not any(answer.query_id in types for answer in key.answers):
        raise InputError(str(collection), "none of its queries has an id that the key has")
    responses = Response.objects.filter(fill__in=fills).exclude(pipeline=MANUAL)
    # Ids depend on which worker finished first, and the random ranking should not.
    columns = ("fill__query__external_id", "fill__slot", "fill__value", "pipeline")
    place = ("document_id", "evidence_start", "evidence_end")
    stored = responses.order_by(*columns, *place).values_list(*columns, "features", "fill__rejected_evidence", *place)
    rows = [Row._make((*row[:5], key is None and list(row[6:]) in row[5])) for row in stored.iterator()]
    families = SYSTEMS[collection.system].families
    try:
        report = evaluate(types, rows, key or _key_from_verdicts(fills), families, ablation, progress)
    except TooFewLabels as error:
        raise InputError(str(collection), str(error)) from error
    return report | {"system": collection.system}


def _key_from_verdicts(fills: QuerySet[Fill]) -> AnswerKey:
    """Unjudged is not wrong, so such a fill neither earns nor costs. One added by hand counts for recall."""
    fills = fills.exclude(verdict__in=[Verdict.WRONG, Verdict.INEXACT])
    answers = (
        Answer(query_id, slot, frozenset([spelling(value)]), verdict == Verdict.CORRECT)
        for query_id, slot, value, verdict in fills.values_list("query__external_id", "slot", "value", "verdict")
    )
    return AnswerKey(SLOTS, answers)

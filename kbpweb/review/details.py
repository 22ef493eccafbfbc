"""What a row opens to: its evidence, its rivals and the reasons for its confidence."""

from collections import defaultdict
from dataclasses import dataclass

from django.utils.safestring import SafeString

from extraction.confidence import wording
from kbpweb.corpus.models import Document
from kbpweb.review.highlighting import highlight
from kbpweb.review.models import Judgment
from kbpweb.review.rows import percent
from kbpweb.runs.models import MANUAL, Fill, Response
from kbpweb.runs.scoring import live_model

REASONS = 6


@dataclass(frozen=True)
class Passage:
    document: Document
    place: str
    value_start: int
    text: SafeString
    pipelines: list[str]
    percent: str
    rejection: Judgment | None  # The latest.


def passages(fill: Fill, blind: bool) -> list[Passage]:
    """The fill's evidence, strongest first. Responses from one sentence are one passage."""
    responses = fill.responses.select_related("document").defer("features", "document__text", "document__raw_offsets")
    by_place: dict[tuple[int, int, int], list[Response]] = defaultdict(list)
    for response in responses.order_by("document" if blind else "-confidence", "pk"):
        by_place[response.document_id, *response.evidence_span].append(response)
    standing = Judgment.objects.standing().filter(fill=fill).exclude(document=None)
    rejections = {judgment.place: judgment for judgment in standing.order_by("pk")}
    return [
        Passage(
            best.document,
            ",".join(map(str, place)),
            best.value_start,
            highlight(best.evidence, [best.entity_span], [best.value_span], best.evidence_start),
            list(dict.fromkeys(response.pipeline for response in (best, *others))),
            percent(best.confidence),
            None if blind else rejections.get(place),
        )
        for place, (best, *others) in by_place.items()
    ]


def reasons(fill: Fill) -> list[tuple[str, float]]:
    """The features that move the best response's confidence most, in plain words, with their log-odds."""
    response = fill.responses.exclude(pipeline=MANUAL).filter(pk=fill.best_response_id or 0).first()
    if response is None or [response.document_id, *response.evidence_span] in fill.rejected_evidence:
        return []
    contributions = live_model(fill.collection).contributions(response.features)
    return wording.reasons(contributions)[:REASONS]

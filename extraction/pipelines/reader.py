"""The neural reader as a pipeline: its relations between spans become proposals about entities."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from extraction.analysis.model import Analysis, Mention, mention_of
from extraction.confidence.local_features import genre_of, log_odds
from extraction.pipelines.base import Proposal
from extraction.pipelines.companions import city_slot, is_place_slot, place_slot
from extraction.reader.labels import Head
from extraction.reader.reading import Relation
from extraction.records import NEARBY, Span
from extraction.slots import PLACE_KINDS, SLOTS, Kind

_LEAST_PROBABILITY = 0.05
_SURE = 0.9
_ABSENT = 0.01  # Stands in for a probability below the reader's floor.

Claim = tuple[object, str, object]  # An entity, a slot, and an entity or a value.


class NeuralReader:
    """One output reads a sentence by TAC's rules. The other reads a whole passage, and infers more freely."""

    name = "reader"

    def propose(self, analysis: Analysis) -> Iterator[Proposal]:
        found: dict[Claim, dict[Head, list[Proposal]]] = defaultdict(lambda: defaultdict(list))
        for relation in analysis.reading.relations if analysis.reading else ():
            if proposal := _proposal(analysis, relation):
                value = proposal.value.entity or proposal.value.value
                alias = proposal.value.text if proposal.slot.endswith("alternate_names") else value
                found[proposal.subject.entity, proposal.slot, alias][relation.head].append(proposal)
        genre = genre_of(analysis.document)
        taken = {(p.slot, p.value) for heads in found.values() for p in heads[Head.SLOTS] if _is_exclusive(p)}
        for heads in found.values():
            if not heads[Head.SLOTS] and any(
                taken & {(p.slot, p.value), (p.slot, p.subject)} for p in heads[Head.WIKI]
            ):
                continue
            inferred = max((proposal.score for proposal in heads[Head.WIKI]), default=_ABSENT)
            for proposal in heads[Head.SLOTS] or _best_evidence(heads[Head.WIKI]):
                stated = proposal.score if heads[Head.SLOTS] else _ABSENT
                if max(stated, inferred) >= _LEAST_PROBABILITY:
                    slot = city_slot(proposal.slot)
                    features = {
                        "stated": log_odds(stated),
                        "implied": log_odds(inferred),
                        f"stated={genre}": log_odds(stated),
                        f"implied={genre}": log_odds(inferred),
                        f"stated={slot}": log_odds(stated) - log_odds(_ABSENT),
                        f"implied={slot}": log_odds(inferred) - log_odds(_ABSENT),
                    }
                    yield replace(proposal, score=min(max(stated, 0.8 * inferred), 0.999), features=features)


def _is_exclusive(stated: Proposal) -> bool:
    """A spouse, birth or death that the sentence gives to one person is not implied for another."""
    return stated.score >= _SURE and stated.slot.endswith(("spouse", "_of_birth", "_of_death"))


def _proposal(analysis: Analysis, relation: Relation) -> Proposal | None:
    slot = relation.slot.replace("place_of", "city_of")
    subject = _mention_at(analysis, relation.subject, (SLOTS[slot].entity_type,))
    value = _value(analysis, relation.object, slot) if subject else None
    return Proposal(subject, place_slot(slot, value.kind), value, relation.probability) if subject and value else None


def _value(analysis: Analysis, span: Span, slot: str) -> Mention | None:
    """A name must be a mention of the analysis. For a date or a phrase, the reader's own words will do."""
    kinds = (*PLACE_KINDS, Kind.NATIONALITY) if is_place_slot(slot) else SLOTS[slot].kinds
    known = _mention_at(analysis, span, kinds)
    if SLOTS[slot].takes_name or kinds[0] == Kind.NATIONALITY:
        return known
    if known and (known.span == span or known.source == "reader" or known.kind in (Kind.NUMBER, Kind.DATE)):
        return known
    return _new_mention(analysis, span, kinds[0])


def _mention_at(analysis: Analysis, span: Span, kinds: tuple[Kind, ...]) -> Mention | None:
    touching = [m for m in analysis.sentence_at(span.start).mentions if m.span.overlaps(span) and m.kind in kinds]
    return max(touching, key=lambda m: min(m.span.end, span.end) - max(m.span.start, span.start), default=None)


def _new_mention(analysis: Analysis, span: Span, kind: Kind) -> Mention | None:
    sentence = analysis.sentence_at(span.start)
    first, stop = sentence.covering(span)
    return mention_of(analysis.document.text, sentence, first, stop, kind, "reader alone") if first < stop else None


def _best_evidence(proposals: list[Proposal]) -> list[Proposal]:
    """Cite the likeliest mention of the value with the entity's nearest mention, or nothing if none is near."""
    cited = []
    for proposal in proposals:
        value, entity = proposal.value, proposal.subject.entity
        subject = min(entity.mentions if entity else [], key=lambda mention: mention.distance(value))
        if subject.distance(value)[0] <= NEARBY:
            cited.append(replace(proposal, subject=subject))
    return sorted(
        cited, key=lambda proposal: (proposal.subject.sentence is not proposal.value.sentence, -proposal.score)
    )[:1]

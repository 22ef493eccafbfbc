"""IIRG1 and IIRG2: one classifier chooses a slot for each name and date, whether or not the target is near."""

from collections.abc import Iterator

from extraction.analysis.model import Analysis, Entity, Mention
from extraction.pipelines.base import Proposal
from extraction.pipelines.iirg.attributes import Window, value_attributes
from extraction.pipelines.iirg.naive_bayes import Data, NaiveBayes
from extraction.pipelines.iirg.passages import named_values
from extraction.pipelines.iirg.patterns import ExpectedTypes
from extraction.slots import NAME_KINDS, PLACE_KINDS, Kind
from extraction.validation import valid_value

# The paper's PERSON, ORGANIZATION, LOCATION, DATE and MISC.
TAGGED_KINDS = NAME_KINDS | PLACE_KINDS | {Kind.DATE, Kind.NATIONALITY, Kind.RELIGION, Kind.IDEOLOGY}


class SlotClassifier:
    name: str
    window: Window

    def __init__(self, data: Data) -> None:
        self._expected = ExpectedTypes(data["expected_types"])
        self._classifier = NaiveBayes(data["classifier"]) if data["classifier"] else None

    def propose(self, analysis: Analysis) -> Iterator[Proposal]:
        predictions = sorted(self._predictions(analysis), key=lambda prediction: -prediction[0])
        for entity in analysis.entities:
            if entity.queries:
                yield from self._best_of_each_slot(entity, predictions)

    def _predictions(self, analysis: Analysis) -> Iterator[tuple[float, str, Mention]]:
        values = [v for sentence in analysis.sentences for v in named_values(sentence) if v.kind in TAGGED_KINDS]
        if self._classifier:
            rows = [value_attributes(value, self.window) for value in values]
            for value, probabilities in zip(values, self._classifier.probabilities(rows), strict=True):
                yield float(probabilities.max()), self._classifier.classes[probabilities.argmax()], value

    def _best_of_each_slot(self, entity: Entity, predictions: list[tuple[float, str, Mention]]) -> Iterator[Proposal]:
        names, filled = entity.names, set()
        for probability, slot, value in predictions:
            if slot not in filled and slot in self._expected.slots(names[0], value):
                target = min(names, key=lambda name: abs(name.span.start - value.span.start))
                proposal = Proposal(target, slot, value, probability)
                if any(valid_value(query, proposal) for query in entity.queries):
                    filled.add(slot)
                    yield proposal


class Iirg1(SlotClassifier):
    name = "iirg1"
    window = Window("lemma", 1, 2)


class Iirg2(SlotClassifier):
    name = "iirg2"
    window = Window("lemma", 2, 2)

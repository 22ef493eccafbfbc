"""What a learned pipeline is trained on: analysed documents beside known facts."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from extraction.analysis.analyse import analyse
from extraction.analysis.model import Analysis, Mention
from extraction.pipelines.base import Proposal
from extraction.retrieval import MemoryIndex, retrieve
from extraction.slots import slots_taking
from extraction.training.corpora import Corpus
from extraction.training.keys import AnswerKey
from extraction.validation import valid_value

Pair = tuple[Mention, Mention]


@dataclass(frozen=True, eq=False)
class Lesson:
    analysis: Analysis
    key: AnswerKey
    # An answer key lists every true fill. A reference KB is silent on most, so absence from it proves little.
    exhaustive: bool = True

    def label(self, subject: Mention, slot: str, value: Mention) -> bool | None:
        """Whether the known facts hold this claim, whatever the sentence says. None where they do not tell."""
        for query in subject.entity.queries if subject.entity else ():
            written = valid_value(query, Proposal(subject, slot, value))
            if written is not None:
                found = self.key.label(query.id, slot, written)
                if found is False and (self.key.label(query.id, slot, value.value)):
                    return True
                return found if found or self.exhaustive or self.key.has_answer(query.id, slot) else None
        return None

    @cached_property
    def labelled_pairs(self) -> dict[Pair, dict[str, bool]]:
        """Each pair of mentions in a sentence, with what is known of every slot that it could fill."""
        labelled = {}
        for subject, value in self.analysis.pairs():
            labels = ((slot, self.label(subject, slot, value)) for slot in slots_taking(subject.kind, value.kind))
            if known := {slot: label for slot, label in labels if label is not None}:
                labelled[subject, value] = known
        return labelled


def lessons_from(corpus: Corpus, parses: Mapping[str, bytes], exhaustive: bool = True) -> Iterator[Lesson]:
    readers = retrieve(MemoryIndex(corpus.documents), corpus.queries)
    for document in corpus.documents:
        analysis = analyse(document, parses[document.id], readers.get(document.id, ()))
        yield Lesson(analysis, corpus.key, exhaustive)

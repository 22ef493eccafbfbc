"""Tags, names and the dependency parse, from spaCy."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

import spacy
from spacy.tokens import Doc
from spacy.tokens import Span as SpacySpan

from extraction.analysis.model import Token
from extraction.analysis.name_tagger import NameTagger, TaggedName
from extraction.analysis.stored import pack
from extraction.records import Document
from extraction.words import table, words

_REVISION = 1
# spaCy's memory grows with the text it holds at once, and the pipelines' time with the square of a sentence's length.
_LONGEST_PASSAGE = 5_000
_LONGEST_SENTENCE = 200
_BATCH = 16

# A blank line ends a passage. So does a short line before a capital: a heading, not hard wrapping.
_PASSAGE_END = re.compile(r"\n\s*\n|^[^\n]{0,45}[^\s,][ \r]*\n(?=\s*[A-Z])", re.MULTILINE)
_HYPHENATED = re.compile(r"\b\w{1,20}(?:-\w{1,20}){1,2}")
_WORD_OR_LONG_RUN = re.compile(r"\S{1,200}")
_EXTRA_INFIXES = (r"[–—−]", r"(?<=\d),(?=\d{4})", r"(?<=[a-z.,])\[", r"(?<=\w)[()](?=\w)", r"(?<=[a-z]{3})\.(?=[A-Z])")


class Parser:
    def __init__(self, model: str) -> None:
        self._nlp = spacy.load(model)
        self._nlp.tokenizer.infix_finditer = spacy.util.compile_infix_regex(  # type: ignore[attr-defined]
            [*(self._nlp.Defaults.infixes or ()), *_EXTRA_INFIXES]
        ).finditer
        self._names = NameTagger(self._nlp.get_pipe("ner"))
        self._hyphenated = {word for name in table("words") for word in words(name) if "-" in word}
        self.version = f"{self._nlp.meta['name']}-{self._nlp.meta['version']}-{_REVISION}"

    def parse(self, documents: Iterable[Document]) -> Iterator[bytes]:
        documents = iter(documents)
        while batch := list(islice(documents, _BATCH)):
            sentences: list[list[list[Token]]] = [[] for _ in batch]
            passages = (
                (self._tokenise(document.text, start, end), number)
                for number, document in enumerate(batch)
                for start, end in _passages(document.text)
            )
            while group := list(islice(passages, 2 * _BATCH)):
                self._annotate(group, sentences)
            yield from map(pack, sentences)

    def _tokenise(self, text: str, start: int, end: int) -> Doc:
        """Tokenise with single spaces, as the model was trained, and remember where each token came from."""
        runs = list(_WORD_OR_LONG_RUN.finditer(text, start, end))
        doc = self._nlp.make_doc(" ".join(run[0] for run in runs))
        doc.user_data["offsets"] = [offset for run in runs for offset in range(run.start(), run.end() + 1)]
        return doc

    def _annotate(self, group: list[tuple[Doc, int]], sentences: list[list[list[Token]]]) -> None:
        docs = self._nlp.pipe((doc for doc, _ in group), disable=["ner"])
        spans = [(span, number) for doc, (_, number) in zip(docs, group, strict=True) for span in self._sentences(doc)]
        alone = [Doc(self._nlp.vocab, words=[token.text for token in span]) for span, _ in spans]
        for (span, number), names in zip(spans, self._names.tag(alone), strict=True):
            sentences[number].append(_tokens(span, names))

    def _sentences(self, doc: Doc) -> Iterator[SpacySpan]:
        with doc.retokenize() as retokeniser:
            for match in _HYPHENATED.finditer(doc.text):
                if match[0].lower() in self._hyphenated and (span := doc.char_span(*match.span())) and len(span) > 1:
                    retokeniser.merge(span, {"LEMMA": match[0]})
        for sentence in doc.sents:
            for start in range(0, len(sentence), _LONGEST_SENTENCE):
                yield sentence[start : start + _LONGEST_SENTENCE]


def _tokens(span: SpacySpan, names: list[TaggedName]) -> list[Token]:
    offsets = span.doc.user_data["offsets"]
    tokens = []
    for index, word in enumerate(span):
        head = word.head.i - span.start
        head = head if 0 <= head < len(span) else index
        tokens.append(
            Token(index, offsets[word.idx], word.text, word.lemma_.lower(), word.tag_, word.dep_, head, "", False, 0)
        )
    for first, stop, label, margin in names:
        tokens[first].begins_name = True
        for token in tokens[first:stop]:
            token.ner, token.margin = label, margin
    return tokens


def _passages(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for end in (*(match.end() for match in _PASSAGE_END.finditer(text)), len(text)):
        while start < end:
            stop = end
            if end - start > _LONGEST_PASSAGE:
                limit = start + _LONGEST_PASSAGE
                cuts = (text.rfind(mark, start, limit) + 1 for mark in (". ", "\n", " "))
                stop = next((cut for cut in cuts if cut > start), limit)
            if not text[start:stop].isspace():
                yield start, stop
            start = stop

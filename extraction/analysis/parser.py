"""Tags, names and the dependency parse, from spaCy."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from typing import Any

import numpy as np
import spacy
from spacy.attrs import SENT_START
from spacy.tokens import Doc
from spacy.tokens import Span as SpacySpan
from spacy.tokens import Token as SpacyToken

from extraction.analysis.model import Token
from extraction.analysis.name_tagger import NameTagger, TaggedName
from extraction.analysis.stored import pack
from extraction.analysis.tuning import tune
from extraction.records import Document
from extraction.words import table, words

_REVISION = 3
# spaCy's memory grows with the text it holds at once, and the pipelines' time with the square of a sentence's length.
_LONGEST_PASSAGE = 5_000
_LONGEST_SENTENCE = 200
_BATCH = 16
_INFLECTED = {"NNS": "NOUN"} | dict.fromkeys(("VBD", "VBG", "VBN", "VBP", "VBZ"), "VERB")
_CONTRACTED = {"'s": "be", "'re": "be", "'m": "be", "'ve": "have", "'d": "would", "'ll": "will", "wo": "will"}

# A blank line ends a passage. So does a short line before a capital: a heading, not hard wrapping.
_PASSAGE_END = re.compile(r"\n\s*\n|^[^\n]{0,45}[^\s,][ \r]*\n(?=\s*[A-Z])", re.MULTILINE)
_MAY_END_SENTENCE = re.compile(r"[.!?…:;\"”’'\])\n]")
_HYPHENATED = re.compile(r"\b\w{1,20}(?:-\w{1,20}){1,2}")
_WORD_OR_LONG_RUN = re.compile(r"\S{1,200}")
_EXTRA_INFIXES = (r"[–—−]", r"(?<=\d),(?=\d{4})", r"(?<=[a-z.,])\[", r"(?<=\w)[()](?=\w)", r"(?<=[a-z]{3})\.(?=[A-Z])")


class Parser:
    def __init__(self, model: str) -> None:
        self._nlp = spacy.load(model)
        tune(self._nlp)
        self._lemmatiser: Any = self._nlp.get_pipe("lemmatizer")
        self._nlp.tokenizer.infix_finditer = spacy.util.compile_infix_regex(  # type: ignore[union-attr]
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
        doc.user_data["offsets"] = offsets = [offset for run in runs for offset in range(run.start(), run.end() + 1)]
        # The parser would otherwise end sentences in the middle of long names.
        starts = [
            0 if _MAY_END_SENTENCE.search(text, offsets[before.idx], offsets[word.idx]) else -1
            for before, word in pairwise(doc)
        ]
        return doc.from_array([SENT_START], np.array([1, *starts]).astype("uint64"))  # type: ignore[arg-type]

    def _annotate(self, group: list[tuple[Doc, int]], sentences: list[list[list[Token]]]) -> None:
        docs = self._nlp.pipe((doc for doc, _ in group), disable=["ner", "attribute_ruler", "lemmatizer"])
        spans = [(span, number) for doc, (_, number) in zip(docs, group, strict=True) for span in self._sentences(doc)]
        alone = [Doc(self._nlp.vocab, words=[token.text for token in span]) for span, _ in spans]
        for (span, number), names in zip(spans, self._names.tag(alone), strict=True):
            sentences[number].append(self._tokens(span, names))

    def _sentences(self, doc: Doc) -> Iterator[SpacySpan]:
        with doc.retokenize() as retokeniser:
            for match in _HYPHENATED.finditer(doc.text):
                if match[0].lower() in self._hyphenated and (span := doc.char_span(*match.span())) and len(span) > 1:
                    retokeniser.merge(span)
        for sentence in doc.sents:
            for start in range(0, len(sentence), _LONGEST_SENTENCE):
                yield sentence[start : start + _LONGEST_SENTENCE]

    def _tokens(self, span: SpacySpan, names: list[TaggedName]) -> list[Token]:
        offsets, start, length = span.doc.user_data["offsets"], span.start, len(span)
        tokens = []
        for index, word in enumerate(span):
            head = head if 0 <= (head := word.head.i - start) < length else index
            tokens.append(Token(index, offsets[word.idx], word.text, self._lemma(word), word.tag_, word.dep_, head))
        for first, stop, label, margin in names:
            tokens[first].begins_name = True
            for token in tokens[first:stop]:
                token.ner, token.margin = label, margin
        return tokens

    def _lemma(self, word: SpacyToken) -> str:
        """Only verbs and plurals need the lemmatiser, which spares spaCy's slow pass over every token."""
        lower = word.lower_.replace("’", "'")
        if lower in _CONTRACTED and word.tag_ != "POS":
            return _CONTRACTED[lower]
        if word.tag_ not in _INFLECTED:
            return lower
        word.pos_ = _INFLECTED[word.tag_]
        return self._lemmatiser.lemmatize(word)[0].lower()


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

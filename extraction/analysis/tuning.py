"""Makes a loaded spaCy pipeline quicker, without changing what it finds."""

from typing import Any

import numpy as np
from spacy.attrs import NORM, ORTH, SPACY
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model, NumpyOps


def tune(nlp: Language) -> None:
    for _, component in nlp.pipeline:
        for layer in list(network.walk()) if (network := getattr(component, "model", None)) else ():
            layer.ops = NumpyOps(use_blis=False)  # NumPy multiplies matrices faster than the bundled BLIS.
            if "embed" in layer.ref_names:
                embed = layer.get_ref("embed")
                layer.replace_node(embed, Model("each word once", _embed_each_word_once, layers=[embed]))
    lemmatiser: Any = nlp.get_pipe("lemmatizer")
    lemmas = lemmatiser.lookups.get_table("lemma_index", {})
    for part_of_speech, listed in list(lemmas.items()):
        lemmas[part_of_speech] = frozenset(listed)  # It searches a list of 55,000 nouns for each new plural.


def _embed_each_word_once(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[np.ndarray], None]:
    """A word's embedding does not depend on its neighbours, and most words of a text are repeats."""
    rows: dict[tuple[int, ...], int] = {}
    places = [
        [rows.setdefault(tuple(word), len(rows)) for word in doc.to_array([ORTH, SPACY, NORM]).tolist()] for doc in docs
    ]
    vocab = docs[0].vocab
    distinct = Doc(vocab, [vocab.strings[orth] for orth, _, _ in rows], [bool(space) for _, space, _ in rows])
    distinct.from_array([NORM], np.array([norm for _, _, norm in rows], "uint64"))  # type: ignore[arg-type]
    (vectors,) = model.layers[0].predict([distinct])
    return [vectors[some] for some in places], None

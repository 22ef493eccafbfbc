"""The features that a response's own document gives (Li and Grishman's response and local features, and more)."""

import math

from extraction.analysis.model import Form, Mention
from extraction.analysis.paths import Paths
from extraction.analysis.units import general, label
from extraction.confidence.model import PIPELINE_PREFIX
from extraction.records import Document, Features, Query
from extraction.slots import SLOTS
from extraction.text import terms
from extraction.words import words

_LONGEST_VALUE = 5
_LONGEST_PATH = 8
_LONGEST_NAMED_PATH = 4  # Longer paths are too rare to learn from.
_WIDEST_MARGIN = 9.0


def genre_of(document: Document) -> str:
    return document.genre or ("news" if document.date else "web")


def response_features(slot: str, value: str, pipeline: str, document: Document) -> Features:
    """What is known of any response, even one that points at no words."""
    genre = genre_of(document)
    features = {
        f"slot_name={slot}": 1.0,
        f"slot_response_length={slot}|{min(len(value.split()), _LONGEST_VALUE)}": 1.0,
        PIPELINE_PREFIX + pipeline: 1.0,
        f"genre={genre}": 1.0,
        f"slot_pipeline={slot}|{pipeline}": 1.0,
        f"slot_genre={slot}|{genre}": 1.0,
    }
    return features | ({"name_response_slot": 1.0} if SLOTS[slot].takes_name else {})


def score_features(pipeline: str, score: float) -> Features:
    """A pipeline's own probability as log-odds. A score of exactly 1 means that it has no opinion."""
    return {f"pipeline_score={pipeline}": log_odds(score)} if 0 <= score < 1 else {}


def log_odds(probability: float) -> float:
    """Scaled to about the size of the other features, since they share one prior."""
    clipped = min(max(probability, 0.002), 0.998)
    return round(math.log(clipped / (1 - clipped)) / 3, 3)


def sentence_features(query: Query, slot: str, subject: Mention, value: Mention) -> Features:
    features = _path_features(subject, value) | _name_features(value) | _trigrams("Q", subject) | _trigrams("R", value)
    if subject.sentence is value.sentence:
        original = {terms(name) for name in (query.name, *query.aliases)}
        named = any(
            terms(m.text) in original for m in (subject, *subject.sentence.mentions) if m.entity is subject.entity
        )
        features["sent_contain_QR" if named else "sent_contain_ExQR"] = 1.0
    features[f"entity_mention={subject.kind}|{subject.link or subject.form}"] = 1.0
    features[f"value_kind={slot}|{label(value)}"] = 1.0
    features[f"value_source={value.kind}|{value.source}"] = 1.0
    if value.entity:
        features[f"value_mention={value.kind}|{value.link or value.form}"] = 1.0
    else:
        features[f"value_word={slot}|{value.text.lower().split()[-1] if value.source == 'list' else ''}"] = 1.0
    return features | _modality(subject, value)


def _path_features(subject: Mention, value: Mention) -> Features:
    path = subject.sentence.view(Paths).between(subject, value) if subject.sentence is value.sentence else None
    if path is None:
        return {"dpath_length": 1.0, "shortest_dpath=none": 1.0}
    edges = (len(path) + 1) // 2
    named = " ".join(map(general, path)) if edges <= _LONGEST_NAMED_PATH else "long"
    return {"dpath_length": min(edges, _LONGEST_PATH) / _LONGEST_PATH, f"shortest_dpath={named}": 1.0}


def _name_features(value: Mention) -> Features:
    head = value.head
    features = {"NE_margin": round(min(head.margin, _WIDEST_MARGIN) / _WIDEST_MARGIN, 3)} if head.ner else {}
    return features | ({"NE_boolean": 1.0} if head.ner in ("PERSON", "ORG") and value.form == Form.NAME else {})


def _trigrams(role: str, mention: Mention) -> Features:
    """The three windows of three part-of-speech tags that hold the mention."""
    tags = [token.tag for token in mention.sentence.tokens]
    window = [*["^", "^", *tags[: mention.first]][-2:], role, *[*tags[mention.stop :], "$", "$"][:2]]
    return {f"n-gram={' '.join(window[start : start + 3])}": 1.0 for start in range(3)}


def _modality(subject: Mention, value: Mention) -> Features:
    """Whether the words that govern the value deny it, foresee it or merely report it."""
    tokens = value.sentence.tokens
    chain, token = {value.head.index}, value.head
    while token.head not in chain and token.dep not in ("appos", "relcl") and token is not subject.head:
        token = tokens[token.head]
        chain.add(token.index)
        if any(t.head == token.index and t.dep.startswith("nsubj") for t in tokens):
            break
    if subject.sentence is value.sentence and subject.head.index in chain and not token.tag.startswith("V"):
        chain = {index for index in chain if not tokens[index].tag.startswith("V")}
    cues = {
        t.lemma for t in tokens if t.index in chain or (t.head in chain and t.dep in ("neg", "aux", "advmod", "mark"))
    }
    cues |= {value.sentence.word(value.first - 1)} & {"not"}
    features = {f"modality={name}": 1.0 for name in ("negation", "plan", "hearsay") if cues & words(name)}
    quotes = sum(token.text in '"“”' for token in tokens[: value.first])
    return features | ({"modality=quotation": 1.0} if quotes % 2 else {})

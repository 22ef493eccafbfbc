"""Resolves pronouns and phrases such as "the company", by salience."""

from collections import defaultdict

from extraction.analysis.model import Analysis, Entity, Form, Mention, Sentence, Token, mention_of
from extraction.analysis.name_coreference import gender_of
from extraction.records import Span
from extraction.slots import Kind
from extraction.text import terms
from extraction.words import words

_PERSONAL = ("he", "him", "his", "she", "her")
_SUBJECTS = ("nsubj", "nsubjpass")
_DECAY = 0.5  # What is left of an entity's salience one sentence later.
_SALIENCE = {"main subject": 3.0, "subject": 2.0, "possessor": 1.5, "object": 1.0, "other": 0.6}
_TOPIC_SALIENCE = 0.7  # The first entity of a text never fades entirely.
_REMEMBERED = 40
_READER_SURE = 0.95  # The reader sees one window, so it misses the names that long runs of pronouns go back to.

# By the offset at which a phrase ends: the entity that the neural reader takes it for.
Opinions = dict[int, Entity]


class _Discourse:
    """Who has been spoken of, and how prominently."""

    def __init__(self, opinions: Opinions) -> None:
        self.opinions = opinions
        self.salience: dict[Entity, float] = {}
        self.topics: dict[Kind, Entity] = {}
        self.nouns: dict[Entity, set[str]] = defaultdict(set)  # What each was said to be: "band", "singer".
        self.thing: Entity | None = None  # The latest subject that is no person, if it is an organisation.

    def next_sentence(self) -> None:
        strongest = sorted(self.salience.items(), key=lambda item: -item[1])[:_REMEMBERED]
        self.salience = dict.fromkeys(self.topics.values(), 0.0)
        self.salience |= {entity: value * _DECAY for entity, value in strongest}

    def note(self, mention: Mention) -> None:
        if entity := mention.entity:
            role = _role(mention)
            self.salience[entity] = self.salience.get(entity, 0.0) + _SALIENCE[role]
            self.nouns[entity].update(_descriptions(mention))
            if role == "main subject" or mention.sentence.index == mention.first == 0:
                self.topics.setdefault(entity.kind, entity)

    def note_subject(self, entity: Entity | None, token: Token) -> None:
        if not (token.lower in _PERSONAL or (entity and entity.kind == Kind.PER)):
            self.thing = entity
        elif self.thing is None:
            self.thing = next((other for score, other in self.ranked(Kind.ORG) if score >= _SALIENCE["other"]), None)

    def ranked(self, kind: Kind) -> list[tuple[float, Entity]]:
        topic = self.topics.get(kind)
        scores = ((value + _TOPIC_SALIENCE * (e is topic), e) for e, value in self.salience.items() if e.kind == kind)
        return sorted(scores, key=lambda scored: -scored[0])


def resolve_anaphors(analysis: Analysis) -> None:
    discourse, text = _Discourse(_reader_opinions(analysis)), analysis.document.text
    for sentence in analysis.sentences:
        discourse.next_sentence()
        at = {index: mention for mention in sentence.mentions for index in range(mention.first, mention.stop)}
        for token in sentence.tokens:
            mention = at.get(token.index)
            if mention is None and (mention := _resolve(text, sentence, token, at, discourse)):
                sentence.mentions.append(mention)
                at.update(dict.fromkeys(range(mention.first, mention.stop), mention))
            elif mention and mention.kind == Kind.TITLE and token is mention.head:
                _resolve_title(mention, discourse)
            if mention and token.index == mention.stop - 1:
                discourse.note(mention)
            if _is_main_subject(sentence, token):
                discourse.note_subject(mention.entity if mention else None, token)
        sentence.mentions.sort(key=lambda mention: mention.first)


def _reader_opinions(analysis: Analysis) -> Opinions:
    odds: dict[tuple[Span, Entity], float] = defaultdict(float)
    for link in analysis.reading.links if analysis.reading else ():
        named = analysis.sentence_at(link.antecedent.start).mentions
        if entity := next((m.entity for m in named if m.entity and m.span.overlaps(link.antecedent)), None):
            odds[link.mention, entity] += link.probability
    return {span.end: entity for (span, entity), p in odds.items() if p >= _READER_SURE}


def _resolve(
    text: str, sentence: Sentence, token: Token, at: dict[int, Mention], discourse: _Discourse
) -> Mention | None:
    first, form = token.index, Form.PRONOUN
    if token.lower in _PERSONAL:
        entity, link = _person(sentence, token, at, discourse)
    elif token.lower in ("it", "its") or (token.lower in ("they", "their") and _is_group(discourse)):
        entity, link = _thing(sentence, token, at, discourse), "it"
    elif token.lower in words("organisation_noun") and _is_bare_definite(sentence, token) and first - 1 not in at:
        first, form = first - 1, Form.NOMINAL
        entity, link = _organisation(token, discourse)
    else:
        entity, link = None, ""
    opinion = discourse.opinions.get(token.end)
    if opinion is entity:
        link = f"{link}, confirmed"
    elif opinion and (link or (token.tag == "NN" and sentence.word(first - 1) == "the" and first - 1 not in at)):
        if not link:
            first, form = first - 1, Form.NOMINAL
        if (opinion.kind == Kind.PER) == (token.lower in _PERSONAL) or form == Form.NOMINAL:
            entity, link = opinion, f"{form}, by the reader"
    if entity is None:
        return None
    mention = mention_of(text, sentence, first, token.index + 1, entity.kind, "anaphor")
    mention.form, mention.entity, mention.link = form, entity, link
    entity.mentions.append(mention)
    return mention


def _person(
    sentence: Sentence, token: Token, at: dict[int, Mention], discourse: _Discourse
) -> tuple[Entity | None, str]:
    gender = gender_of(token.lower)
    scores = {entity: score for score, entity in discourse.ranked(Kind.PER)}
    subject = _clause_subject(sentence, token)
    if subject and (mention := at.get(subject.index)) and mention.entity and mention.kind == Kind.PER:
        if token.dep == "poss":  # Also "After his death, Smith…", where the name is yet to come.
            scores[mention.entity] = scores.get(mention.entity, 0.0) + _SALIENCE["subject"]
        elif token.dep not in _SUBJECTS:  # In "Smith met him", he is not Smith.
            scores.pop(mention.entity, None)
    if token.dep == "poss":  # Nor in "his brother Tom" is he Tom.
        owned = sentence.tokens[token.head]
        for other in sentence.tokens:
            names_it = other is owned or (other.dep == "appos" and other.head == owned.index)
            if (names_it or (owned.dep == "appos" and owned.head == other.index)) and other.index in at:
                scores.pop(at[other.index].entity, None)  # type: ignore[arg-type]
    fitting = sorted(
        ((score * (1.5 if e.gender else 1), e) for e, score in scores.items() if e.gender in ("", gender)),
        key=lambda scored: -scored[0],
    )
    if not fitting:
        return None, "pronoun"
    entity = fitting[0][1]
    entity.gender = gender
    return entity, "pronoun" if len(fitting) == 1 or fitting[0][0] > 2.5 * fitting[1][0] else "contested pronoun"


def _thing(sentence: Sentence, token: Token, at: dict[int, Mention], discourse: _Discourse) -> Entity | None:
    subject = _clause_subject(sentence, token)
    if subject and subject is not token and token.dep == "poss" and (mention := at.get(subject.index)):
        return mention.entity if mention.kind == Kind.ORG else discourse.thing
    if token.dep not in (*_SUBJECTS, "poss"):
        return None
    is_empty = any(t.head == token.head and t.dep in ("ccomp", "acomp") for t in sentence.tokens[token.index :])
    return None if is_empty and sentence.tokens[token.head].lemma == "be" else discourse.thing


def _is_group(discourse: _Discourse) -> bool:
    return discourse.thing is not None and bool(
        discourse.nouns[discourse.thing] & {"band", "group", "team", "club", "duo"}
    )


def _organisation(noun: Token, discourse: _Discourse) -> tuple[Entity | None, str]:
    ranked = discourse.ranked(Kind.ORG)
    for _, entity in ranked:
        if noun.lower in discourse.nouns[entity] or noun.lower in terms(entity.name):
            return entity, "described"
    generic = noun.lower not in words("organisation_word") or noun.lower in ("company", "group", "band", "club")
    return (ranked[0][1], "salient") if ranked and generic else (None, "salient")


def _resolve_title(mention: Mention, discourse: _Discourse) -> None:
    """Turn "the singer" into a mention of whoever was called a singer."""
    head = mention.head
    if (
        head.dep in (*_SUBJECTS, "poss")
        and mention.stop - mention.first == 1
        and _is_bare_definite(mention.sentence, head)
    ):
        for _, entity in discourse.ranked(Kind.PER):
            if head.lower in discourse.nouns[entity]:
                mention.kind, mention.form, mention.entity, mention.link = Kind.PER, Form.NOMINAL, entity, "described"
                entity.mentions.append(mention)
                return


def _is_bare_definite(sentence: Sentence, noun: Token) -> bool:
    described = any(t.head == noun.index and t.dep == "appos" for t in sentence.tokens)
    followed = sentence.word(noun.index + 1) == "of" or noun.dep in ("compound", "attr", "appos")
    return sentence.word(noun.index - 1) in ("the", "this") and not described and not followed


def _is_main_subject(sentence: Sentence, token: Token) -> bool:
    return token.dep in _SUBJECTS and sentence.tokens[token.head].dep == "ROOT"


def _clause_subject(sentence: Sentence, token: Token) -> Token | None:
    while token.head != token.index:
        token = sentence.tokens[token.head]
        if subject := next((t for t in sentence.tokens if t.head == token.index and t.dep in _SUBJECTS), None):
            return sentence.tokens[token.head] if subject.tag in ("WP", "WDT") else subject
    return None


def _role(mention: Mention) -> str:
    head = mention.head
    if head.dep == "appos":
        head = mention.sentence.tokens[head.head]
    if _is_main_subject(mention.sentence, head) or head.dep == "ROOT":
        return "main subject"
    return {"nsubj": "subject", "nsubjpass": "subject", "poss": "possessor", "dobj": "object"}.get(head.dep, "other")


def _descriptions(mention: Mention) -> set[str]:
    head, tokens = mention.head, mention.sentence.tokens
    nouns = {t.index for t in tokens if t.head == head.index and t.dep in ("appos", "compound", "nmod")}
    if head.dep == "appos":
        nouns.add(head.head)
    if head.dep in _SUBJECTS:
        nouns |= {t.index for t in tokens if t.head == head.head and t.dep == "attr"}
    return {tokens[index].lower for index in nouns | {t.index for t in tokens if t.head in nouns and t.dep == "conj"}}

"""Dependency paths between mentions, over a graph that reads through copulas, coordination and relative clauses.

A path alternates edges and lemmas: `<subj work >for`. `>` leads to a dependent, `<` to a head, and `=` joins two
descriptions of one thing, as in an apposition. A possessive is written `of`, so "his son" equals "son of him".
"""

from collections import defaultdict, deque

from extraction.analysis.model import Mention, Sentence, Token
from extraction.analysis.units import mention_unit, plain
from extraction.slots import Kind

_LABELS = {"nsubj": "subj", "nsubjpass": "obj", "dobj": "obj", "poss": "of", "amod": "mod", "compound": "mod"}
_LABELS |= {"nmod": "mod", "nummod": "mod", "npadvmod": "on", "dative": "to"}
_SKIPPED = ("punct", "det", "cc", "aux", "auxpass", "case", "mark", "prep", "agent")
_LINKING_VERBS = ("be", "become", "remain")
_NAMING_VERBS = (
    "serve",
    "work",
    "name",
    "appoint",
    "elect",
    "act",
    "swear",
    "hire",
    "reelect",
    "succeed",
    "join",
    "resign",
)
_RELATIVE_PRONOUNS = ("WP", "WDT", "WP$")

Edge = tuple[int, str, int]


class Paths:
    def __init__(self, sentence: Sentence) -> None:
        self._tokens = tokens = sentence.tokens
        self._node = list(range(len(tokens)))
        self._units = [plain(token.lemma) for token in tokens]
        self._kinds: dict[int, Kind] = {}
        for mention in sentence.mentions:
            head = mention.head.index
            self._node[mention.first : mention.stop] = [head] * (mention.stop - mention.first)
            self._units[head], self._kinds[head] = mention_unit(mention), mention.kind
        self._neighbours: dict[int, dict[int, str]] = defaultdict(dict)
        for head, name, dependent in self._edges():
            head, dependent = self._node[head], self._node[dependent]
            if head != dependent:
                self._neighbours[head].setdefault(dependent, name if name == "=" else f">{name}")
                self._neighbours[dependent].setdefault(head, name if name == "=" else f"<{name}")
        self._found: dict[int, dict[int, list[str]]] = {}

    def between(self, start: Mention, end: Mention) -> list[str] | None:
        """The shortest path, without its two ends."""
        origin = self._node[start.head.index]
        if origin not in self._found:
            self._found[origin] = self._search(origin)
        path = self._found[origin].get(self._node[end.head.index])
        return path[:-1] if path else None

    def _search(self, origin: int) -> dict[int, list[str]]:
        paths: dict[int, list[str]] = {origin: []}
        queue = deque([origin])
        while queue:
            node = queue.popleft()
            for neighbour, step in self._neighbours[node].items():
                if neighbour not in paths:
                    paths[neighbour] = [*paths[node], step, self._units[neighbour]]
                    queue.append(neighbour)
        return paths

    def _edges(self) -> list[Edge]:
        edges = [edge for token in self._tokens if (edge := self._attachment(token))]
        subjects = {
            head: dependent for head, name, dependent in edges if self._tokens[dependent].dep.startswith("nsubj")
        }
        subjects = {verb: self._antecedent(subject) for verb, subject in subjects.items()}
        edges = [(head, name, self._antecedent(dependent)) for head, name, dependent in edges]
        implied = [edge for token in self._tokens if (edge := self._implied_subject(token, subjects))]
        subjects |= {verb: subject for verb, _, subject in implied}
        identities = [
            (subjects[head], "=", dependent)
            for head, name, dependent in edges
            if head in subjects and self._describes_subject(self._tokens[head], name)
        ]
        # Earlier edges win where two join the same words.
        edges = [*identities, *implied, *edges]
        return [*edges, *self._shared_by_conjuncts(edges)]

    def _attachment(self, token: Token) -> Edge | None:
        head = self._tokens[token.head]
        if token.dep in _SKIPPED or head is token:
            return None
        if token.dep in ("pobj", "pcomp"):
            preposition = head
            while self._tokens[preposition.head].dep == "prep" and preposition.head != preposition.index:
                preposition = self._tokens[preposition.head]  # "from 1990 to 1995"
            governor = self._tokens[preposition.head]
            if preposition.dep == "conj":  # "in Paris and in Rome"
                governor = self._tokens[governor.head]
            return governor.index, "subj" if head.dep == "agent" else plain(head.lower), token.index
        node = self._node[token.index]
        is_role = self._kinds.get(node) == Kind.TITLE or (node not in self._kinds and token.tag in ("NN", "NNS"))
        if token.dep == "appos" or (token.dep in ("compound", "nmod") and is_role and self._is_name(head)):
            return head.index, "=", token.index
        return head.index, _LABELS.get(token.dep, token.dep), token.index

    def _is_name(self, token: Token) -> bool:
        return self._kinds.get(self._node[token.index]) in (Kind.PER, Kind.ORG)

    def _antecedent(self, index: int) -> int:
        """For "who", "which" or "whose", the noun that its clause describes."""
        token = self._tokens[index]
        if token.tag in _RELATIVE_PRONOUNS:
            while token.dep != "relcl" and token.head != token.index:
                token = self._tokens[token.head]
            if token.dep == "relcl":
                return token.head
        return index

    def _implied_subject(self, verb: Token, subjects: dict[int, int]) -> Edge | None:
        if not verb.tag.startswith("V") or verb.index in subjects or verb.dep in ("aux", "auxpass", "amod"):
            return None
        role = "obj" if verb.tag == "VBN" and not self._has_object(verb) else "subj"
        clause = verb
        while clause.head != clause.index:
            if clause.dep in ("acl", "relcl"):
                return verb.index, role, clause.head
            if clause.dep not in ("conj", "advcl", "xcomp", "pcomp", "prep", "dep"):
                return None
            clause = self._tokens[clause.head]
            if clause.index in subjects:
                return verb.index, role, subjects[clause.index]
        return None

    def _has_object(self, verb: Token) -> bool:
        return any(t.head == verb.index and (t.dep == "dobj" or t.lemma == "have") for t in self._tokens)

    @staticmethod
    def _describes_subject(verb: Token, name: str) -> bool:
        linked = verb.lemma in _LINKING_VERBS and name in ("attr", "acomp")
        return linked or (verb.lemma in _NAMING_VERBS and name in ("as", "oprd"))

    def _shared_by_conjuncts(self, edges: list[Edge]) -> list[Edge]:
        """In "met Ann and Bob", Bob is an object too."""
        incoming = defaultdict(list)
        for head, name, dependent in edges:
            if name != "conj":
                incoming[self._node[dependent]].append((head, name))
        shared = []
        for token in self._tokens:
            if token.dep == "conj" and not token.tag.startswith("V"):
                inherited = incoming[self._node[token.head]][:]
                incoming[self._node[token.index]] += inherited
                shared += [(head, name, token.index) for head, name in inherited]
        return shared

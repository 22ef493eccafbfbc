"""The hybrid's candidates for the three slots whose values no name tagger finds."""

import re
from collections.abc import Iterator

from extraction.analysis.model import Mention, Sentence, mention_of
from extraction.records import Span
from extraction.slots import Kind
from extraction.values.keys import URL

_FUNCTION_WORD = (
    r"(?:a|an|the|his|her|their|and|or|but|after|against|as|at|before|by|during|following|for|from|in|of|on|over"
    r"|that|to|when|which|while|with|aged|last|this|yesterday|today|is|was|were|has|had)(?![\w-])"
)
_WORD = rf"(?!{_FUNCTION_WORD})[^\W\d][\w'’-]*"
_PHRASE = rf"\s+(?:(?:an?|the)\s+)?(?P<value>{_WORD}(?:\s+{_WORD}){{0,3}})"
_EXPRESSIONS = {
    Kind.URL: re.compile(rf"(?<![\w@.-])(?P<value>{URL.pattern})(?<![.,;:)\"'])"),
    Kind.CAUSE: re.compile(
        r"\b(?:(?:die[ds]|dying|death|passed\s+away)(?:\s+[\w,]+){0,8}?\s+(?:of|from|due\s+to)"
        rf"(?:\s+complications\s+(?:of|from))?|succumbed\s+to|killed\s+in|battle\s+with){_PHRASE}"
    ),
    Kind.CHARGE: re.compile(
        r"\b(?:charged\s+with|(?:accused|convicted|guilty|suspicion|charges?|counts?)\s+of|guilty\s+to"
        rf"|(?:arrested|indicted|jailed|sentenced|tried|trial|wanted)\s+for){_PHRASE}"
    ),
}
EXPRESSION_KINDS = frozenset(_EXPRESSIONS)


def matched_values(text: str, sentence: Sentence) -> Iterator[Mention]:
    for kind, expression in _EXPRESSIONS.items():
        for match in expression.finditer(text, *sentence.span):
            first, stop = sentence.covering(Span(*match.span("value")))
            yield mention_of(text, sentence, first, stop, kind, "expression")

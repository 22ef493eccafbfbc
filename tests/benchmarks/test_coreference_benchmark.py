import re

from benchmarks.coreference import Group, compare, scores
from benchmarks.gum import read_gum
from extraction.analysis.analyse import analyse
from extraction.evaluation.metrics import Score

# Number, form, tag, head, relation and notes. The first "He" is marked as Brown, although Smith is the likelier.
SENTENCES = """\
1 John NNP 3 nsubj Entity=(1-person-new
2 Smith NNP 1 flat Entity=1)
3 met VBD 0 root _
4 Peter NNP 3 obj Entity=(2-person-new
5 Brown NNP 4 flat Entity=2)|SpaceAfter=No
6 . . 3 punct _

1 He PRP 2 nsubj Entity=(2-person-giv)
2 smiled VBD 0 root SpaceAfter=No
3 . . 2 punct _

1-2 Smith's _ _ _ _
1 Smith NNP 3 nmod:poss Entity=(3-animal-new(1-person-giv
2 's POS 1 case Entity=1)
3 dog NN 4 nsubj Entity=3)
4 bit VBD 0 root _
5 him PRP 4 obj Entity=(1-person-giv)|SpaceAfter=No
6 . . 4 punct _
"""


def test_links_are_right_only_when_they_reach_the_name_that_gum_gives(parser):
    conllu = re.sub(r"(?m)^(\S+) (\S+) (\S+) (\S+) (\S+) ", r"\1\t\2\t_\t_\t\3\t_\t\4\t\5\t_\t", SENTENCES)
    ((document, gold),) = read_gum("# newdoc id = a\n" + conllu)
    assert document.text == "John Smith met Peter Brown. He smiled. Smith's dog bit him. "

    links = list(compare(analyse(document, next(parser.parse([document]))), gold))

    assert [(link.given, link.wanted) for link in links if link.error] == [("John Smith", "Peter Brown")]
    assert scores(links) == {Group.HE_SHE: Score(1, 2, 2), Group.IT_THEY: Score(), Group.SHORT_NAME: Score(1, 1, 1)}

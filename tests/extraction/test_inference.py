from extraction.inference import with_consequences
from extraction.pipelines.base import Proposal


def consequences(analysis, *claims, score=0.9):
    named = {m.text: m for sentence in analysis.sentences for m in sentence.mentions}
    stated = [Proposal(named[subject], slot, named[value], score) for subject, slot, value in claims]
    return {(p.subject.text, p.slot, p.value.text) for p in with_consequences(stated, analysis)} - set(claims)


def test_a_leader_is_an_employee_but_not_the_other_way_round(analysed):
    analysis = analysed("Anna Holm leads Nokia.", ["Anna Holm"], ["Nokia"])
    leads, works = (
        ("Nokia", "org:top_members_employees", "Anna Holm"),
        ("Anna Holm", "per:employee_or_member_of", "Nokia"),
    )

    assert consequences(analysis, leads) == {works}
    assert consequences(analysis, works) == set()


def test_children_of_one_parent_are_siblings_unless_the_premises_are_doubtful(analysed):
    analysis = analysed("Anna Holm has a son, Erik Lind. Maria Lind is a daughter.", ["Erik Lind"])
    claims = ("Anna Holm", "per:children", "Erik Lind"), ("Maria Lind", "per:parents", "Anna Holm")
    sibling = ("Erik Lind", "per:siblings", "Maria Lind")

    assert {sibling, ("Erik Lind", "per:parents", "Anna Holm")} <= consequences(analysis, *claims)
    assert sibling not in consequences(analysis, *claims, score=0.2)


def test_a_citys_state_follows_only_when_the_passage_names_it(analysed):
    claim = ("Anna Holm", "per:city_of_birth", "Duluth")
    named = analysed("The mill is in Duluth, Minnesota. Anna Holm was born in Duluth.", ["Anna Holm"])
    unnamed = analysed("Anna Holm was born in Duluth.", ["Anna Holm"])

    assert consequences(named, claim) == {("Anna Holm", "per:stateorprovince_of_birth", "Minnesota")}
    assert consequences(unnamed, claim) == set()

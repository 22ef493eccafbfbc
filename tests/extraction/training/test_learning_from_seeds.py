from dataclasses import replace

import pytest

from extraction.extractor import Extractor
from extraction.learning import learn, seed_lessons
from extraction.pipelines.bootstrapped import BootstrappedTokens
from extraction.records import Document, Fact
from extraction.slots import Kind
from extraction.systems import SYSTEMS
from extraction.training.bootstrapping import bootstrap

PEOPLE = [
    f"{given} {surname}"
    for given in ("Anna", "Maria", "Peter", "Paul", "David")
    for surname in ("Holm", "Berg", "Lind", "Dahl")
]
FIRMS = [f"{person.split()[1]}{person[:2].lower()} Industries" for person in PEOPLE]
FACTS = [Fact(person, Kind.PER, "per:employee_or_member_of", firm) for person, firm in zip(PEOPLE, FIRMS, strict=True)]


@pytest.fixture(scope="module")
def parsed(parser):
    def parse(texts):
        documents = [Document(str(number), text) for number, text in enumerate(texts)]
        return list(zip(documents, parser.parse(documents), strict=True))

    return parse


def sentences(template, numbers, shift=0):
    return [template.format(PEOPLE[number], FIRMS[number + shift]) for number in numbers]


@pytest.mark.parametrize("pipeline", ["bootstrapped-tokens", "bootstrapped-paths", "distant-supervision"])
def test_a_collections_own_wording_is_learnt_from_its_known_facts(parsed, analysed, pipeline):
    system = replace(SYSTEMS["nyu"], pipelines=(pipeline,))
    unseen = analysed("Erik Sand distrusts Baltic Industries.", ["Erik Sand"])

    learned = learn(FACTS, parsed(sentences("{} distrusts {}.", range(20))))

    before, after = (
        [(r.slot, r.value) for r in Extractor(system, data).respond(unseen) if r.score > 0.5] for data in ({}, learned)
    )
    assert (before, after) == ([], [("per:employee_or_member_of", "Baltic Industries")])


def grown(parsed, texts):
    return set(bootstrap(BootstrappedTokens.pattern, seed_lessons(FACTS[:6], parsed(texts))))


SEEDED = sentences("{} toils at {}.", [*range(6), *range(10, 14)])


def test_pairs_found_by_one_pattern_bear_out_the_next(parsed):
    one_seed = sentences("{} labours at {}.", [0])
    found_pairs = sentences("{} labours at {}.", range(10, 14))

    assert grown(parsed, SEEDED + one_seed) == {"Q:PER toils at V:ORG"}
    assert grown(parsed, SEEDED + one_seed + found_pairs) == {"Q:PER toils at V:ORG", "Q:PER labours at V:ORG"}


def test_a_pattern_with_no_true_seed_is_drift(parsed):
    assert grown(parsed, SEEDED + sentences("{} complained about {}.", range(10, 14))) == {"Q:PER toils at V:ORG"}


def test_counter_examples_keep_a_vague_pattern_out(parsed):
    vague = sentences("{} visited {}.", range(2)) + sentences("{} visited {}.", range(6), shift=7)

    assert grown(parsed, SEEDED + vague) == {"Q:PER toils at V:ORG"}

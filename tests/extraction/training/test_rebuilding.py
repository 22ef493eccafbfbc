import json
from itertools import product

from extraction.confidence.model import ConfidenceModel
from extraction.extractor import Extractor
from extraction.systems import SYSTEMS
from extraction.training.held_out import LEARNERS, TrainingSet
from extraction.training.rebuild import rebuild

GIVEN, SURNAMES = ("Anna", "Maria", "Peter", "Paul", "David"), ("Holm", "Berg", "Lind", "Dahl", "Sand", "Vik")
PEOPLE = [" ".join(parts) for parts in product(GIVEN, SURNAMES)]


def write_lines(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def write_training_data(folder):
    texts = [f"{name} was born in Oslo. {name} visited Paris." for name in PEOPLE]
    wiki = folder / "wiki" / "train"
    write_lines(wiki / "corpus.jsonl", [{"id": f"W{n}", "text": text} for n, text in enumerate(texts)])
    answer = {"slot": "per:place_of_birth", "required": True, "accept": ["Oslo"]}
    write_lines(
        wiki / "key.jsonl", [{"slots": [answer["slot"]]}, *({"query": f"q{n}"} | answer for n in range(len(PEOPLE)))]
    )
    queries = (
        f'<query id="q{n}"><name>{name}</name><docid>W{n}</docid><enttype>PER</enttype></query>'
        for n, name in enumerate(PEOPLE)
    )
    (wiki / "queries.xml").write_text(f"<kbpslotfill>{''.join(queries)}</kbpslotfill>")
    rows = []
    for number, (name, text) in enumerate(zip(PEOPLE, texts, strict=True)):
        place = [text.index("Oslo"), text.index("Oslo") + 4]
        fact = {
            "subject": [0, len(name)],
            "entity": name,
            "slot": "per:city_of_birth",
            "object": place,
            "required": True,
        }
        rows.append({"id": f"NEWS_20200101.{number}", "text": text, "facts": [fact]})
    write_lines(folder / "slots" / "train" / "annotations.jsonl", rows)


def test_rebuilding_writes_data_that_every_system_can_use(tmp_path, parser, analysed):
    write_training_data(tmp_path)

    rebuild(TrainingSet.read(tmp_path, parser), tmp_path / "out", print)

    learned = {path.stem: json.loads(path.read_text()) for path in (tmp_path / "out" / "learned").iterdir()}
    models = {path.stem: json.loads(path.read_text()) for path in (tmp_path / "out" / "models").iterdir()}
    assert (set(learned), set(models)) == (set(LEARNERS), set(SYSTEMS))
    responses = Extractor(SYSTEMS["nyu"], learned).respond(analysed("Erik Moe was born in Bergen.", ["Erik Moe"]))
    assert {(r.slot, r.value) for r in responses} == {("per:city_of_birth", "Bergen")}
    assert {r.pipeline for r in responses} >= {"bootstrapped-tokens", "bootstrapped-paths", "distant-supervision"}
    assert min(ConfidenceModel.from_dict(models["nyu"]).score([r.features for r in responses])) > 0.5

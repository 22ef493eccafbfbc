"""Use a new installation, and keep its backup here with a list of what it holds: `python -m tests.stored.make_dump`.

Run it for each release, and never again for that release: the older dumps are what later migrations are tested on.
"""

import json
import uuid
from importlib.metadata import version
from pathlib import Path

from benchmarks.scratch import scratch_installation


def main():
    dump = Path(__file__).with_name(f"{version('kbpweb')}.dump")
    with scratch_installation(worker=True):
        from kbpweb.backups import back_up
        from tests.stored.contents import contents

        collection = use()
        back_up(dump)
        lists = (
            f'"{name}": [\n' + ",\n".join(map(json.dumps, rows)) + "\n]" for name, rows in contents(collection).items()
        )
        dump.with_suffix(".json").write_text("{" + ",\n".join(lists) + "}\n")


def use():
    """Leave one of each kind of judgment, and a retrained model. The verdicts are made up, and nobody can sign in."""
    from extraction.formats.claims import Claim
    from extraction.formats.documents import read_documents_at
    from extraction.formats.queries import read_queries_at
    from extraction.records import Fact, Kind
    from kbpweb.accounts.models import User
    from kbpweb.corpus.collections import create_collection, set_role
    from kbpweb.corpus.documents import store_documents
    from kbpweb.corpus.models import Role
    from kbpweb.demo.loading import FOLDER, NAME
    from kbpweb.learning.retraining import retrain
    from kbpweb.queries.adding import add_queries
    from kbpweb.queries.editing import set_aliases
    from kbpweb.review import additions, audit, bulk, judging
    from kbpweb.review.models import Queue
    from kbpweb.runs.external import import_responses
    from kbpweb.runs.fills import import_facts
    from kbpweb.runs.starting import start_run, wait_for

    first, second = User.objects.create_user("first"), User.objects.create_user("second")
    collection = create_collection(NAME, first)
    set_role(collection, second, Role.REVIEWER)
    store_documents(collection, list(read_documents_at(FOLDER / "articles.jsonl"))[:12])
    add_queries(collection, read_queries_at(FOLDER / "queries.csv")[:5])
    ingrid = collection.queries.get(name="Ingrid Halvorsrud")
    set_aliases(ingrid, ["Ingrid Tangerud"])
    import_facts(collection, [Fact(ingrid.name, Kind.PER, "per:city_of_birth", "Bergen")])
    claim = Claim(1, ingrid.external_id, "per:cause_of_death", "pneumonia", "FICTION_01")
    import_responses(collection, "outsider", [claim], "responses.jsonl")
    assert wait_for(start_run(collection, first)).state == "done"

    def taste(fill):
        return "wrong" if fill.slot == "per:title" else "correct"

    for drawn in audit.draw(collection, 5):
        judging.judge(drawn.fill, second, taste(drawn.fill), Queue.AUDIT)
    unjudged = collection.fills.filter(verdict="").order_by("-confidence", "pk")
    additions.correct(unjudged.filter(slot="per:title").first(), first, "instrument maker")
    additions.add_fill(ingrid, "per:title", "harbour pilot", collection.documents.get(external_id="FICTION_01"), first)
    disputed, unsure, undone, poorly_shown, *others = unjudged.all()
    judging.judge(disputed, first, "correct", blind=True)
    judging.judge(disputed, second, "wrong", Queue.SECOND, blind=True)
    judging.judge(unsure, first, "unsure")
    judging.undo(judging.judge(undone, first, "wrong"), first)
    shown = poorly_shown.best_response
    judging.reject_evidence(poorly_shown, first, (shown.document_id, *shown.evidence_span))
    bulk.judge_in_bulk(collection, {fill.pk: "" for fill in others[:3]}, first, "correct", uuid.uuid4())
    for fill in others[3::2]:
        judging.judge(fill, first, taste(fill), Queue.RANKED)
    assert retrain(collection, first.pk).went_live
    return collection


if __name__ == "__main__":
    main()

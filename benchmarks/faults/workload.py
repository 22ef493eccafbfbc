"""The life of one collection, through the API: the demo's articles are imported, run, judged and learnt from."""

import csv
import json
import uuid
import zlib
from collections import Counter
from pathlib import Path
from typing import Any

import kbpweb.demo
from benchmarks.faults.client import Client

DEMO = Path(kbpweb.demo.__file__).parent
VERDICTS = 40
FILLER = 300  # Documents that name no query. They make the import last long enough to be hit.


class Workload:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._root = f"/{client.post('', {'name': uuid.uuid4().hex})['id']}"
        self._acknowledged: list[Any] = []
        with (DEMO / "queries.csv").open(encoding="utf-8") as file:
            queries = [{name: row[name] for name in ("id", "name", "type")} for row in csv.DictReader(file)]
        client.post(f"{self._root}/queries", queries)
        self.phases = {"import": self._import, "run": self._run, "judging": self._judge, "retraining": self._retrain}

    def outcome(self) -> Counter[Any]:
        """All that the work should leave behind, without the ids, which differ from one collection to the next."""
        found: Counter[Any] = Counter(
            (
                *_identity(fill),
                round(fill["confidence"], 6),
                fill["status"],
                fill["verdict"],
                *fill["pipelines"],
                fill["best_response"]["evidence"],
            )
            for fill in self._every("fills")
        )
        found.update(document["external_id"] for document in self._every("documents"))
        found.update((version["number"], version["is_live"]) for version in self._every("models"))
        found.update((run["state"], run["documents_read"], len(run["failures"])) for run in self._every("runs"))
        return found

    def judgment_counts(self) -> Counter[str]:
        stored = self._every("judgments")
        return Counter(
            judgments=len(self._acknowledged),
            judgments_lost=sum(judgment not in stored for judgment in self._acknowledged),
            judgments_doubled=sum(judgment not in self._acknowledged for judgment in stored),
        )

    def _import(self) -> None:
        filler = ({"id": f"rain-{day}", "text": f"It rained on day {day}. " * 100} for day in range(FILLER))
        data = (DEMO / "articles.jsonl").read_bytes() + "\n".join(map(json.dumps, filler)).encode()
        upload = self._client.upload(f"{self._root}/imports", "articles.jsonl", data)
        self._client.wait(f"{self._root}/imports/{upload['id']}", lambda found: found["state"] in ("done", "failed"))

    def _run(self) -> None:
        run = self._client.post(f"{self._root}/runs", {})
        self._client.wait(f"{self._root}/runs/{run['id']}", lambda found: not found["is_active"])

    def _judge(self) -> None:
        """Reject every title, which is a taste that the model can learn, so that retraining goes on to rescore."""
        shuffled = sorted(self._every("fills"), key=lambda fill: zlib.crc32(repr(_identity(fill)).encode()))
        for fill in shuffled[:VERDICTS]:
            given = {"fill_id": fill["id"], "verdict": "wrong" if fill["slot"] == "per:title" else "correct"}
            self._acknowledged.append(self._client.post(f"{self._root}/judgments", given))

    def _retrain(self) -> None:
        self._client.post(f"{self._root}/models/retrain")
        self._client.wait(f"{self._root}/models/live", lambda found: found["change"]["finished"])

    def _every(self, kind: str) -> list[Any]:
        return self._client.every(f"{self._root}/{kind}")


def _identity(fill: Any) -> tuple[str, str, str]:
    return fill["query_name"], fill["slot"], fill["value"]

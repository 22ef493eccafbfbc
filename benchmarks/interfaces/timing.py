"""The measurements of `python -m benchmarks.interfaces`, against `kbp serve` and the real `kbp` command."""

import json
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request

from benchmarks.faults.client import Client
from benchmarks.interfaces import addresses
from benchmarks.interfaces.commands import command_lines
from benchmarks.interfaces.reviewed import reviewed_collection
from benchmarks.review.client import Reviewer, serving
from kbpweb.accounts.models import User
from kbpweb.api.tokens import make_token
from kbpweb.corpus.models import Collection, Role
from kbpweb.jobs.models import Job
from tests.processes import Installation, eventually

SAMPLES = 3  # Of each read, which gives their median. A write or a command is timed once.
API_ROOT = "/api/v1/collections"

Timings = Iterator[tuple[str, float]]


class Superuser(Client):
    """Has a session as well as a token, and takes answers of any kind."""

    def __init__(self, host: str, collection: Collection) -> None:
        signed_in = Reviewer(host, collection, f"admin{collection.pk}", Role.ADMIN)
        User.objects.filter(pk=signed_in.user.pk).update(is_staff=True, is_superuser=True)
        self._origin, self._session = f"http://{host}", signed_in.cookies["sessionid"]
        super().__init__(self._origin, make_token(signed_in.user, "benchmark"))

    def send(self, request: Request) -> bytes:
        with self._open(request) as response:
            return response.read()

    def read(self, address: str) -> bytes:
        request = self.request("")
        request.full_url = self._origin + quote(address, "/?=&")
        request.add_header("Cookie", f"sessionid={self._session}")
        return self.send(request)


def measure(fills: int, interfaces: Sequence[str]) -> dict[tuple[str, str], float]:
    """Milliseconds, by interface and name."""
    collection = reviewed_collection(fills)
    ids = addresses.ids_in(collection)
    with serving() as host:
        client = Superuser(host, collection)
        parts = [
            ("page", _reads(client, addresses.pages(ids))),
            ("admin", _reads(client, addresses.admin_pages(collection))),
            ("api", _reads(client, addresses.api_reads(ids))),
            ("command", _commands(collection)),
            ("api", _writes(client, ids)),
        ]
        found = {}
        for interface, timings in parts:
            for name, milliseconds in timings if interface in interfaces else ():
                print(f"{fills} fills: {name}: {milliseconds:.0f} ms", file=sys.stderr, flush=True)
                found[interface, name] = milliseconds
    return found


def _reads(client: Superuser, named: Iterable[tuple[str, str]]) -> Timings:
    for name, address in named:
        try:
            times = [_time(partial(client.read, address)) for _ in range(SAMPLES)]
        except HTTPError as error:
            if error.code not in (403, 405):  # A form of a read-only model, or an action.
                raise RuntimeError(f"{address}: {error}") from error
        else:
            yield name, statistics.median(times)


def _writes(client: Superuser, ids: addresses.Ids) -> Timings:
    for method, route, body in addresses.api_writes(ids):
        path = route.format(**ids).removeprefix(API_ROOT)
        if isinstance(body, bytes):
            write = partial(client.upload, path, "article.txt", body)
        else:
            request = client.request(path, json.dumps(body).encode())
            request.method = method
            write = partial(client.send, request)
        yield f"{method} {route}", _time(write)
        eventually(lambda: not Job.objects.filter(state__in=Job.UNFINISHED).exists(), seconds=600)


def _commands(collection: Collection) -> Timings:
    with tempfile.TemporaryDirectory(prefix="kbp-benchmark-") as folder:
        for name, home, arguments in command_lines(collection, Path(folder)):
            yield f"kbp {name}", _time(partial(_run, home, arguments))


def _run(home: Path, arguments: list[str]) -> None:
    if (result := Installation(home).run(*arguments)).returncode:
        raise RuntimeError(f"kbp {arguments[0]}: {result.stderr}")


def _time(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000

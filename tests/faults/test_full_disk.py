"""`kbp serve` with its data folder on a small file system, which fills up."""

import errno
import json
import os
import random
import re
import subprocess
from contextlib import suppress
from urllib.error import HTTPError

import psycopg
import pytest

from benchmarks.faults.client import Client, new_token
from benchmarks.faults.workload import Workload
from kbpweb.local import postgresql
from kbpweb.local.errors import DISK_FULL
from kbpweb.local.folders import Home
from tests.processes import Installation, eventually

AS_ROOT = [] if os.geteuid() == 0 else ["sudo", "--non-interactive"]


@pytest.fixture
def disk(tmp_path):
    if subprocess.call(["env", *AS_ROOT, "mount", "-t", "tmpfs", "-o", "size=300m", "tmpfs", tmp_path]):
        pytest.skip("Only root can mount a small file system.")
    yield tmp_path
    subprocess.run([*AS_ROOT, "umount", "--lazy", tmp_path], check=True)


def fill_up(disk):
    with (disk / "ballast").open("ab", buffering=0) as ballast, pytest.raises(OSError) as raised:
        while True:
            ballast.write(bytes(2**20))
    assert raised.value.errno == errno.ENOSPC


def ask(kbp, statement):
    with psycopg.connect(postgresql.url(Home(kbp.home)), autocommit=True) as connection:
        return connection.execute(statement)


def write_to_the_journal(kbp, disk):
    fill_up(disk)  # Again, since each crash frees a little.
    with suppress(psycopg.OperationalError):
        ask(kbp, "SELECT pg_logical_emit_message(true, 'filler', repeat('x', 10000000))")


def test_a_full_disk_is_named_and_harms_nothing(disk):
    with Installation(disk / "home", KBP_WORKERS="1") as kbp:
        server = kbp.start("serve", "--port", "0")
        address = re.search(r"http://[\d.]+:(\d+)", server.greeting)
        client = Client(address[0], new_token(kbp))
        workload = Workload(client)
        for phase in workload.phases.values():
            phase()
        before = workload.outcome()

        # First the tables cannot grow, while the journal has room left in its file.
        ask(kbp, "SELECT pg_switch_wal()")
        other = f"/{client.post('', {'name': 'Other'})['id']}/documents"
        fill_up(disk)
        long_document = [{"id": "long", "text": random.Random(0).randbytes(500_000).hex(" ")}]
        with pytest.raises(HTTPError) as refused:
            client.send(client.request(other, json.dumps(long_document).encode()))
        assert (refused.value.code, json.load(refused.value)) == (507, {"detail": DISK_FULL})
        assert workload.outcome() == before

        # Then the journal cannot either, which stops PostgreSQL.
        eventually(lambda: write_to_the_journal(kbp, disk) or server.poll())
        assert DISK_FULL in kbp.run("serve", "--port", "0").stderr

        (disk / "ballast").unlink()
        kbp.start("serve", "--port", address[1])
        assert workload.outcome() == before
        assert workload.judgment_counts()["judgments_lost"] == 0
        assert client.post(other, long_document)["added"] == 1
        ask(kbp, "CREATE EXTENSION amcheck")
        check = [postgresql.POSTGRESQL.program("pg_amcheck"), "--heapallindexed", postgresql.url(Home(kbp.home))]
        assert subprocess.call(check) == 0

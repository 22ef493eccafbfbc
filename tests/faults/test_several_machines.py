"""A web server and two workers, each with a data folder of its own, that share only two TCP addresses."""

import secrets
import socket
import subprocess
from dataclasses import replace

import psycopg
import pytest

from benchmarks.faults.client import Client, new_token
from benchmarks.faults.workload import Workload
from kbpweb.local import postgresql, valkey
from kbpweb.local.folders import Home
from kbpweb.local.packages import POSTGRESQL
from kbpweb.local.supervisor import Supervisor
from tests.processes import MANAGE, Installation, eventually


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return str(listener.getsockname()[1])


@pytest.fixture
def addresses(tmp_path):
    """A team's own servers. Both want a password, and the database's user is no superuser."""
    home, password = Home(tmp_path / "servers"), secrets.token_hex()
    database_port, broker_port = free_port(), free_port()
    database = postgresql.service(home, listen_addresses="127.0.0.1", port=database_port, fsync="off")
    database.prepare()
    (home.path / "postgresql" / "pg_hba.conf").write_text(
        "local all all trust\nhost all all 127.0.0.1/32 scram-sha-256"
    )
    socket_url = postgresql.url(home).replace(f":{postgresql.PORT}/", f":{database_port}/")
    ask_if_ready = [POSTGRESQL.program("pg_isready"), "-q", "-d", socket_url]
    broker = valkey.service(home)
    over_tcp = ["--bind", "127.0.0.1", "--port", broker_port, "--requirepass", password]
    with Supervisor(home) as supervisor:
        supervisor.use(replace(database, is_ready=lambda: subprocess.call(ask_if_ready) == 0))
        supervisor.use(replace(broker, command=broker.command + over_tcp))
        with psycopg.connect(socket_url, autocommit=True) as connection:
            connection.execute(f"CREATE USER team PASSWORD '{password}'")
            connection.execute("CREATE DATABASE facts OWNER team")
        yield {
            "DATABASE_URL": f"postgresql://team:{password}@127.0.0.1:{database_port}/facts",
            "CELERY_BROKER_URL": f"redis://:{password}@127.0.0.1:{broker_port}/3",
        }


def worked_through(client):
    workload = Workload(client)
    for phase in workload.phases.values():
        phase()
    return workload.outcome()


def log_of(machine):
    return (machine.home / "logs" / "worker.log").read_text()


def test_two_workers_on_other_machines_give_the_fills_of_one(tmp_path, addresses):
    web, first, second = (Installation(tmp_path / name, KBP_WORKERS="1", **addresses) for name in ("web", "1", "2"))
    with web, first:
        with second:
            first.start("worker")
            second.start("worker")
            address = f"127.0.0.1:{free_port()}"
            # Unlike `kbp serve`, this brings no worker of its own.
            web.started.append(subprocess.Popen([*MANAGE, "runserver", "--noreload", address], env=web.environment))
            client = Client(f"http://{address}", new_token(web))
            eventually(lambda: " ready." in log_of(first) and " ready." in log_of(second), seconds=120)
            by_two = worked_through(client)
        assert min(log_of(machine).count(" succeeded ") for machine in (first, second)) >= 2

        with psycopg.connect(addresses["DATABASE_URL"]) as connection:
            assert connection.execute("DELETE FROM corpus_parse").rowcount > 30
        by_one = worked_through(client)

    assert by_two == by_one
    assert ("Ingrid Halvorsrud", "per:city_of_birth", "Bergen") in {found[:3] for found in by_one}
    assert not list(tmp_path.glob("[w12]*/postgresql"))

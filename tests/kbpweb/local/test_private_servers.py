import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psycopg
import pytest
from kombu import Connection

from kbpweb.local import postgresql, valkey
from kbpweb.local.errors import ServiceError
from kbpweb.local.folders import Home
from kbpweb.local.supervisor import Supervisor
from tests.processes import eventually


def ask(home, question):
    with psycopg.connect(postgresql.url(home)) as connection:
        return connection.execute(question).fetchone()


def test_servers_work_in_a_closed_folder_with_a_long_and_odd_name(tmp_path):
    tmp_path.chmod(0o700)
    home = Home(tmp_path / ("Zoë's data, 100% #1? " * 6))

    with Supervisor(home) as supervisor:
        supervisor.use(postgresql.service(home))
        supervisor.use(valkey.service(home))

        assert ask(home, "SELECT upper('zoë'), current_setting('listen_addresses')") == ("ZOË", "")
        with Connection(valkey.url(home)) as broker:
            assert broker.default_channel.client.ping()
    home.socket_path.unlink()


def test_postgresql_starts_when_its_old_process_id_belongs_to_something_else(tmp_path):
    home = Home(tmp_path)
    service = postgresql.service(home)
    service.prepare()
    account = {name: value for name, value in service.options.items() if name in ("user", "group")}
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, **account) as stranger, Supervisor(home) as supervisor:
        pid_file = tmp_path / "postgresql" / "postmaster.pid"
        pid_file.write_text(f"{stranger.pid}\n")
        os.chown(pid_file, account.get("user", -1), -1)
        supervisor.use(service)

        assert ask(home, "SELECT 1") == (1,)


def test_processes_that_start_together_agree_on_one_private_secret_key(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        keys = set(pool.map(Home.secret_key, [Home(tmp_path / "one")] * 8))

    assert len(keys) == 1
    assert Home(tmp_path / "other").secret_key() not in keys
    assert (tmp_path / "one" / "secret-key").stat().st_mode & 0o077 == 0


def test_a_file_cannot_be_the_data_folder(tmp_path):
    (tmp_path / "notes.txt").touch()

    with pytest.raises(ServiceError, match=r"notes\.txt: cannot be used as the data folder: Not a directory"):
        Home(tmp_path / "notes.txt").folder("run")


def test_postgresql_comes_back_when_it_is_killed_during_a_long_statement(tmp_path):
    def answer(question):
        with suppress(psycopg.OperationalError):
            return ask(home, question)

    home, endless = Home(tmp_path), "DO 'BEGIN LOOP END LOOP; END'"
    with ThreadPoolExecutor(1) as pool, Supervisor(home) as supervisor:
        supervisor.use(postgresql.service(home))
        pool.submit(answer, endless)
        eventually(lambda: answer("SELECT 1 FROM pg_stat_activity WHERE query LIKE 'DO%'"))
        started = answer("SELECT pg_postmaster_start_time()")
        os.kill(int((tmp_path / "postgresql" / "postmaster.pid").read_text().split()[0]), signal.SIGKILL)

        assert eventually(lambda: answer("SELECT pg_postmaster_start_time()") not in (None, started))

import os

import pytest
from django.conf import settings
from django.core.management import call_command

from extraction.errors import InputError
from kbpweb import environment, services
from kbpweb.local import postgresql, valkey
from kbpweb.local.supervisor import Supervisor
from tests.processes import MANAGE, Installation, processes_of


def test_manage_py_starts_its_database_and_finds_nothing_amiss_behind_a_tls_proxy(tmp_path):
    kbp = Installation(tmp_path, KBP_URL="https://kbp.example.org")
    checked = kbp.run("check", "--deploy", "--database", "default", program=MANAGE)

    assert (checked.stdout, checked.stderr) == ("System check identified no issues (0 silenced).\n", "")
    assert not [command for command in processes_of(tmp_path).values() if "guard" not in command]


def test_every_change_to_a_model_has_its_migration(db, capsys):
    call_command("makemigrations", check=True)

    assert capsys.readouterr().out == "No changes detected\n"


@pytest.mark.parametrize(
    ("name", "value", "read"),
    [
        ("DATABASE_URL", "sqlite:///kbp.db", lambda: environment.database(settings.HOME)),
        ("DATABASE_URL", "db.example.org", lambda: environment.database(settings.HOME)),
        ("KBP_WORKERS", "0", environment.worker_processes),
        ("KBP_URL", "kbp.example.org", environment.public_url),
        ("KBP_URL", "https://example.org/kbp/", environment.public_url),
        ("KBP_SPACY_MODEL", "en_core_web_absent", services.worker_service),
    ],
)
def test_a_malformed_variable_is_named(monkeypatch, name, value, read):
    monkeypatch.setenv(name, value)

    with pytest.raises(InputError, match=f"^{name}: "):
        read()


def test_the_command_shows_a_malformed_variable_as_one_line(tmp_path):
    result = Installation(tmp_path, KBP_WORKERS="many").run("serve")

    assert (result.returncode, result.stderr) == (1, "Error: KBP_WORKERS: expected a number of processes, not 'many'\n")


def test_with_ones_own_services_and_model_nothing_is_installed(tmp_path, db, spacy_model):
    with Supervisor(settings.HOME) as supervisor:
        supervisor.use(valkey.service(settings.HOME))
        own = {
            "DATABASE_URL": postgresql.url(settings.HOME, settings.DATABASES["default"]["NAME"]),
            "CELERY_BROKER_URL": valkey.url(settings.HOME),
            "KBP_SPACY_MODEL": os.path.relpath(spacy_model),
        }
        with Installation(tmp_path / "home", KBP_CACHE=str(tmp_path / "cache"), **own) as kbp:
            kbp.start("worker")

            assert [path.name for path in (kbp.home / "logs").iterdir()] == ["worker.log"]
    assert not (tmp_path / "cache").exists()


def test_health_says_which_part_is_down(client, db):
    assert ((down := client.get("/health")).status_code, down.json()) == (503, {"database": True, "broker": False})
    with Supervisor(settings.HOME) as supervisor:
        supervisor.use(valkey.service(settings.HOME))

        assert client.get("/health").status_code == 200


def test_pages_run_no_inline_script_and_answer_to_no_strange_host(client, db):
    policy = client.get("/", follow=True).headers["Content-Security-Policy"]

    assert policy.startswith("default-src 'self';")
    assert "script-src" not in policy
    assert client.get("/", headers={"Host": "rebound.example"}).status_code == 400

import pytest
from click.testing import CliRunner
from django.core.management import call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from extraction.errors import InputError
from kbpweb import backups, installation
from kbpweb.commands import restore
from kbpweb.corpus.models import Collection
from kbpweb.local.errors import ServiceError
from kbpweb.local.folders import Home
from kbpweb.review.judging import judge
from kbpweb.review.models import Judgment
from kbpweb.runs.models import ModelVersion
from tests.factories import make_collection, make_fill, make_member, make_query

pytestmark = pytest.mark.django_db(transaction=True)


def names():
    return list(Collection.objects.values_list("name", flat=True))


@pytest.fixture
def backup(tmp_path, settings):
    """Holds the collection "Before", with a judgment and a model. "Since" was made afterwards."""
    settings.HOME = Home(tmp_path / "home")
    collection = make_collection("Before")
    judge(make_fill(make_query(collection)), make_member(collection), "correct")
    collection.model_versions.create(system="default", number=1, weights={"bias": 0.25})
    backups.back_up(path := tmp_path / "backup.dump")
    make_collection("Since")
    return path


@pytest.fixture
def from_a_newer_version():
    MigrationRecorder(connection).record_applied("corpus", "9999_future")
    yield
    MigrationRecorder(connection).record_unapplied("corpus", "9999_future")


def test_restoring_over_collections_needs_asking_and_keeps_a_way_back(backup, settings, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "the test database is up")
    refused = CliRunner().invoke(restore.command, [str(backup)])
    assert "is not empty; add --replace" in str(refused.exception)

    assert CliRunner().invoke(restore.command, [str(backup), "--replace"]).exit_code == 0
    assert names() == ["Before"]
    assert (Judgment.objects.get().verdict, ModelVersion.objects.get().weights) == ("correct", {"bias": 0.25})

    [way_back] = settings.HOME.folder("backups").iterdir()
    backups.restore(way_back)
    assert names() == ["Before", "Since"]


def test_a_backup_that_was_cut_short_changes_nothing(backup):
    backup.write_bytes(backup.read_bytes()[:-40])

    with pytest.raises(InputError, match="nothing was changed: pg_restore"):
        backups.restore(backup)
    assert names() == ["Before", "Since"]


def test_a_backup_is_private_and_never_overwrites(backup):
    before = backup.read_bytes()

    with pytest.raises(InputError, match="File exists"):
        backups.back_up(backup)
    assert (backup.read_bytes(), backup.stat().st_mode & 0o077) == (before, 0)
    assert [path.name for path in backup.parent.iterdir()] == [backup.name]


def test_another_kind_of_file_is_refused(tmp_path):
    (tmp_path / "fills.csv").write_text("name,slot\n")

    with pytest.raises(InputError, match=r"fills\.csv: is damaged, or is not a backup"):
        backups.check(tmp_path / "fills.csv")


def test_data_of_a_newer_version_is_neither_restored_nor_served(tmp_path, from_a_newer_version):
    backups.back_up(tmp_path / "newer.dump")

    with pytest.raises(InputError, match="newer version"):
        backups.check(tmp_path / "newer.dump")
    with pytest.raises(ServiceError, match="newer version"):
        installation.migrate()


def test_an_upgrade_backs_up_first_and_an_ordinary_start_does_not(backup, settings):
    installation.migrate()
    assert list(settings.HOME.folder("backups").iterdir()) == []

    call_command("migrate", "api", "zero", verbosity=0)
    installation.migrate()
    assert "api_token" in connection.introspection.table_names()

    [made] = settings.HOME.folder("backups").iterdir()
    backups.restore(made)
    tables = connection.introspection.table_names()
    installation.migrate()
    assert ("api_token" in tables, names()) == (False, ["Before", "Since"])

"""The installer against a small conda channel on loopback."""

import hashlib
import io
import json
import tarfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from kbpweb.local.errors import ServiceError
from kbpweb.local.packages import Package


def build_package(folder, name, depends):
    index = {"name": name, "version": "1", "build": "0", "build_number": 0, "depends": depends, "subdir": "noarch"}
    paths = {"paths_version": 1, "paths": [{"_path": f"bin/{name}", "path_type": "hardlink"}]}
    files = {"info/index.json": json.dumps(index), "info/paths.json": json.dumps(paths), f"bin/{name}": name}
    path = folder / f"{name}-1-0.tar.bz2"
    with tarfile.open(path, "w:bz2") as archive:
        for member, text in files.items():
            header = tarfile.TarInfo(member)
            header.size = len(text)
            archive.addfile(header, io.BytesIO(text.encode()))
    return path.name, index | {"sha256": hashlib.sha256(path.read_bytes()).hexdigest(), "size": path.stat().st_size}


@pytest.fixture
def channel(tmp_path, monkeypatch):
    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *arguments):
            server.requests.append(self.path)

    folder = tmp_path / "channel" / "noarch"
    folder.mkdir(parents=True)
    packages = dict([build_package(folder, "server", ["library"]), build_package(folder, "library", [])])
    (folder / "repodata.json").write_text(json.dumps({"info": {"subdir": "noarch"}, "packages": packages}))
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        server.folder, server.requests = folder, []
        monkeypatch.setenv("KBP_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("KBP_CONDA_CHANNEL", f"http://127.0.0.1:{server.server_port}/channel")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(("data_only", "installed"), [(False, ["library", "server"]), (True, ["server"])])
def test_a_failed_download_is_named_and_the_next_start_finishes_it(channel, data_only, installed):
    package = Package("The server", "server", "1", data_only)
    archive = channel.folder / "server-1-0.tar.bz2"
    hidden = archive.rename(channel.folder / "hidden")
    with pytest.raises(ServiceError, match=r"^Could not install The server from conda-forge: .*server-1-0.*resume\.$"):
        package.install()

    hidden.rename(archive)
    package.install()
    assert sorted(path.name for path in (package.prefix / "bin").iterdir()) == installed

    channel.requests.clear()
    package.install()
    assert channel.requests == []


def test_an_interrupted_installation_does_not_download_again(channel):
    package = Package("The server", "server", "1")
    package.install()
    (package.prefix / "complete").unlink()
    (package.prefix / "bin" / "library").unlink()
    channel.requests.clear()

    package.install()

    assert (package.prefix / "bin" / "library").read_text() == "library"
    assert not [path for path in channel.requests if path.endswith(".tar.bz2")]

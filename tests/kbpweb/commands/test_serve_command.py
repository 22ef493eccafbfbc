"""`kbp serve` as a user runs it. A start takes seconds, so one test follows an installation through its life."""

import json
import re
import signal
import socket
from urllib.parse import urlencode, urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from tests.processes import Installation, eventually, processes_of


class Visitor:
    def __init__(self, greeting, password):
        self.address = re.search(r"http://127\.0\.0\.1:\d+\S*", greeting)[0]
        self.open = build_opener(ProxyHandler({}), HTTPCookieProcessor()).open
        self.page = self.submit(self.address, username="admin", password=password)
        self.token = re.search(r"kbp_[\w-]{43}", self.submit(urljoin(self.address, "/api/"), name="test"))[0]

    def submit(self, address, **fields):
        form = self.open(address)
        fields["csrfmiddlewaretoken"] = re.search(r'middlewaretoken" value="(\w+)"', form.read().decode())[1]
        return self.open(form.url, urlencode(fields).encode()).read().decode()

    def api(self, path, body=None):
        address = urljoin(self.address, f"/api/v1/collections{path}")
        data = body and json.dumps(body).encode()
        return json.load(self.open(Request(address, data, {"Authorization": f"Bearer {self.token}"})))


def password_in(text):
    return re.search(r"Password: (\w{20})\n", text)[1]


def test_the_demo_is_served_and_its_judgments_survive_kill_9_and_a_move(tmp_path):
    with Installation(tmp_path / "home") as kbp, Installation(tmp_path / "elsewhere") as elsewhere:
        server = kbp.start("serve", "--demo", "--port", "0")
        visitor = Visitor(server.greeting, password_in(server.greeting))
        assert "Demo (fictional)" in visitor.page
        style = urljoin(visitor.address, re.search(r"/static/css/site\.\w{12}\.css", visitor.page)[0])
        assert visitor.open(Request(style, headers={"Accept-Encoding": "gzip"})).headers["Content-Encoding"] == "gzip"
        fills = visitor.api("/1/fills")["items"]
        assert len(fills) > 50
        judgment = visitor.api("/1/judgments", {"fill_id": fills[0]["id"], "verdict": "wrong"})

        second = kbp.run("serve", "--port", "0")
        assert second.returncode == 1
        assert second.stderr == f"Error: kbp serve is already running on {kbp.home}, at {visitor.address[:-5]}\n"
        assert kbp.run("backup", tmp_path / "copy.dump").returncode == 0
        assert "is in use" in kbp.run("restore", "--replace", tmp_path / "copy.dump").stderr

        server.kill()
        eventually(lambda: not processes_of(kbp.home), seconds=30)
        port = re.search(r":(\d+)/", visitor.address)[1]
        server = kbp.start("serve", "--demo", "--port", port)
        assert "Password:" not in server.greeting
        assert visitor.api("/1/judgments")["items"] == [judgment]
        assert (len(visitor.api("")["items"]), len(visitor.api("/1/runs")["items"])) == (1, 1)

        server.send_signal(signal.SIGINT)
        assert server.wait(60) == 0
        eventually(lambda: not processes_of(kbp.home), seconds=1)

        assert elsewhere.run("restore", tmp_path / "copy.dump").stdout.startswith("Restored 1 collection")
        server = elsewhere.start("serve", "--port", "0")
        moved = Visitor(server.greeting, password_in(elsewhere.run("password").stdout))
        assert moved.api("/1/judgments")["items"] == [judgment]


def test_a_port_in_use_is_named_before_anything_starts(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        result = Installation(tmp_path).run("serve", "--port", str(port))

    assert result.stderr.startswith(f"Error: Cannot listen on 127.0.0.1:{port}: Address already in use.")
    assert not (tmp_path / "postgresql").exists()


def test_a_database_that_does_not_answer_gets_one_line(tmp_path):
    url = f"postgresql://kbp:hunter2@{str(tmp_path).replace('/', '%2F')}/absent"
    [line] = Installation(tmp_path, DATABASE_URL=url).run("serve", "--port", "0").stderr.splitlines()

    assert line.startswith("Error: Cannot reach the database (DATABASE_URL): ")
    assert "hunter2" not in line

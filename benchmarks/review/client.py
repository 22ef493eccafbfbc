"""A real server, and a reviewer who speaks HTTP to it as the judging screen does."""

import json
import re
import signal
import subprocess
import sys
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path

from django.test import Client
from django.utils.crypto import get_random_string
from playwright.sync_api import BrowserContext

from kbpweb.accounts.models import User
from kbpweb.corpus.models import Collection, Role


@contextmanager
def serving() -> Iterator[str]:
    """Run `kbp serve` on this installation, and give its host and port."""
    command = [Path(sys.executable).with_name("kbp"), "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next((line for line in server.stdout or () if "Open http://" in line), None)
            if address is None:
                raise RuntimeError("kbp serve did not start.")
            yield address.split("/")[2]
        finally:
            server.send_signal(signal.SIGINT)


class Reviewer:
    def __init__(self, host: str, collection: Collection, name: str, role: Role = Role.REVIEWER) -> None:
        self.host, self.root = host, f"/c/{collection.pk}/review/"
        self.user = User.objects.create_user(name)
        collection.memberships.create(user=self.user, role=role)
        login = Client()
        login.force_login(self.user, "django.contrib.auth.backends.ModelBackend")
        self.cookies = {"sessionid": login.cookies["sessionid"].value, "csrftoken": get_random_string(32)}

    def list_fills(self, search: str = "") -> list[int]:
        return [int(pk) for pk in re.findall(r'data-fill="(\d+)"', self._send("GET", f"?{search}"))]

    def judge(self, fill_id: int, verdict: str, queue: str = "ranked", token: uuid.UUID | None = None) -> None:
        action = {"token": str(token or uuid.uuid4()), "fill": fill_id, "verdict": verdict, "queue": queue}
        body = {"reviewer": self.user.reviewer_key, "actions": [{**action, "blind": True}]}
        (refusal,) = json.loads(self._send("POST", "act/", json.dumps(body).encode()))["refusals"]
        if refusal:
            raise RuntimeError(refusal)

    def sign_in(self, context: BrowserContext) -> None:
        origin = f"http://{self.host}"
        context.add_cookies([{"name": name, "value": value, "url": origin} for name, value in self.cookies.items()])

    def _send(self, method: str, path: str, body: bytes | None = None) -> str:
        cookies = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        headers = {"Cookie": cookies, "X-CSRFToken": self.cookies["csrftoken"], "Content-Type": "application/json"}
        with closing(HTTPConnection(self.host, timeout=120)) as connection:
            connection.request(method, self.root + path, body, headers)
            response = connection.getresponse()
            if response.status != 200:
                raise RuntimeError(f"{method} {path}: {response.status}")
            return response.read().decode()

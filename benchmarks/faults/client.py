"""A client of the API that outlasts an outage, by sending each request again until it is answered."""

import json
import time
import uuid
from collections.abc import Callable
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from tests.processes import MANAGE, Installation, eventually

PATIENCE_SECONDS = 180
_MAKE_TOKEN = "from kbpweb.api.tokens import make_token; print(make_token(User.objects.create(username='script'), ''))"


def new_token(kbp: Installation) -> str:
    return kbp.run("shell", "--verbosity=0", "--command", _MAKE_TOKEN, program=MANAGE).stdout.strip()


class Client:
    def __init__(self, address: str, token: str) -> None:
        self._root, self._token = f"{address}/api/v1/collections", token
        self._open = build_opener(ProxyHandler({})).open

    def get(self, path: str) -> Any:
        return self._until_answered(self.request(path))

    def post(self, path: str, body: Any = None) -> Any:
        return self._until_answered(self.request(path, json.dumps(body).encode()))

    def upload(self, path: str, name: str, data: bytes) -> Any:
        boundary = uuid.uuid4().hex
        head = f'--{boundary}\r\nContent-Disposition: form-data; name="files"; filename="{name}"\r\n\r\n'
        body = head.encode() + data + f"\r\n--{boundary}--\r\n".encode()
        return self._until_answered(self.request(path, body, f"multipart/form-data; boundary={boundary}"))

    def every(self, path: str) -> list[Any]:
        items, cursor = [], ""
        while cursor is not None:
            page = self.get(f"{path}?limit=1000&order=id&cursor={cursor}")
            items, cursor = items + page["items"], page["next"]
        return items

    def wait(self, path: str, is_final: Callable[[Any], bool]) -> Any:
        return eventually(lambda: is_final(found := self.get(path)) and found, PATIENCE_SECONDS)

    def request(self, path: str, body: bytes | None = None, kind: str = "application/json") -> Request:
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": kind, "Idempotency-Key": uuid.uuid4().hex}
        return Request(self._root + path, body, headers)

    def send(self, request: Request) -> Any:
        with self._open(request, timeout=PATIENCE_SECONDS) as response:
            return json.load(response)

    def _until_answered(self, request: Request) -> Any:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            try:
                return self.send(request)
            except (OSError, HTTPException) as error:
                if time.monotonic() > deadline or (isinstance(error, HTTPError) and error.code < 500):
                    raise
            time.sleep(0.1)

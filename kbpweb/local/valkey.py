"""A private Valkey server as Celery's broker. It keeps nothing on disk: jobs are rows in PostgreSQL."""

import signal
import socket

from kbpweb.local.folders import Home
from kbpweb.local.packages import VALKEY
from kbpweb.local.supervisor import Service

SOCKET = "run/valkey.sock"


def url(home: Home) -> str:
    return f"redis+socket://{home.socket_path / SOCKET}?virtual_host=0"


def service(home: Home) -> Service:
    VALKEY.install()
    command = [VALKEY.program("valkey-server"), "--port", "0", "--save", ""]
    command += ["--unixsocket", SOCKET, "--unixsocketperm", "600"]
    return Service("valkey", command, signal.SIGTERM, is_ready=lambda: _accepts_connections(home), options={"env": {}})


def _accepts_connections(home: Home) -> bool:
    with socket.socket(socket.AF_UNIX) as client:
        return client.connect_ex(str(home.socket_path / SOCKET)) == 0

"""A private PostgreSQL server, reachable only through a socket inside its closed data directory."""

import os
import pwd
import shutil
import signal
import subprocess
from pathlib import Path
from typing import Any
from urllib.parse import quote

from kbpweb.local.errors import ServiceError
from kbpweb.local.folders import Home, cache_folder
from kbpweb.local.packages import POSTGRESQL
from kbpweb.local.supervisor import Service

USER = "kbp"
PORT = 5432  # Only a part of the socket's name.
SETTINGS = {
    "listen_addresses": "",
    "port": str(PORT),
    "unix_socket_directories": ".",
    "shared_buffers": "512MB",
    "work_mem": "32MB",
    "maintenance_work_mem": "512MB",
    "max_wal_size": "2GB",
    "default_toast_compression": "lz4",
    "random_page_cost": "1.1",
    "jit": "off",
    "log_checkpoints": "off",
    # Parallel queries need more of /dev/shm than a container has.
    "dynamic_shared_memory_type": "mmap",
}


def url(home: Home, database: str = "postgres") -> str:
    return f"postgresql://{USER}@{quote(str(home.socket_path / 'postgresql'), safe='')}:{PORT}/{database}"


def service(home: Home, **settings: str) -> Service:
    POSTGRESQL.install()
    data = home.path / "postgresql"
    command = [POSTGRESQL.program("postgres"), "-D", _as_the_server_sees(data)]
    command += [f"--{name}={value}" for name, value in (SETTINGS | settings).items()]
    return Service(
        "postgresql",
        command,
        signal.SIGINT,
        is_ready=lambda: _accepts_connections(home),
        prepare=lambda: _prepare(home, data),
        options={"cwd": str(data), "env": {}, **_account()},
    )


def _account() -> dict[str, Any]:
    """PostgreSQL refuses to run as root."""
    if os.geteuid() != 0:
        return {}
    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def _as_the_server_sees(directory: Path) -> str:
    # Root enters the directory for the server, which then needs no way through closed folders above it, like /root.
    return "/proc/self/cwd" if _account() and Path("/proc/self/cwd").exists() else str(directory)


def _prepare(home: Home, data: Path) -> None:
    if not data.exists():
        _create(home, data)
    if not (data / "PG_VERSION").exists():
        raise ServiceError(f"{data}: is not a PostgreSQL data directory. Move it away, or set KBP_HOME.")
    _forget_reused_pid(data)


def _create(home: Home, data: Path) -> None:
    shutil.rmtree(home.path / "postgresql.new", ignore_errors=True)
    draft = home.folder("postgresql.new")
    if account := _account():
        os.chown(draft, account["user"], account["group"])
    command = [POSTGRESQL.program("initdb"), "-D", _as_the_server_sees(draft), "-U", USER, "-A", "trust"]
    command += ["-E", "UTF8", "--locale=C", "--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
    try:
        subprocess.run(command, cwd=draft, env={}, capture_output=True, text=True, check=True, **account)
    except PermissionError as error:
        raise ServiceError(f"{cache_folder()}: PostgreSQL may not be run from there. Set KBP_CACHE.") from error
    except subprocess.CalledProcessError as error:
        raise ServiceError(f"{data}: could not create the database: {' '.join(error.stderr.split())}") from error
    draft.rename(data)


def _forget_reused_pid(data: Path) -> None:
    """After a power cut, the server would mistake whatever now has its old process id for itself."""
    pid_file = data / "postmaster.pid"
    if not pid_file.exists():
        return
    pid = pid_file.read_text().partition("\n")[0]
    name = Path("/proc", pid, "comm")
    if not pid or (name.exists() and name.read_text().strip() != "postgres"):
        pid_file.unlink()
        (data / f".s.PGSQL.{PORT}.lock").unlink(missing_ok=True)


def _accepts_connections(home: Home) -> bool:
    return subprocess.run([POSTGRESQL.program("pg_isready"), "-q", "-d", url(home)], check=False).returncode == 0

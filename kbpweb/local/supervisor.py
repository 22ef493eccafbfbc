"""Services that the commands working on one data folder share: the first to need one starts it, the last stops it."""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, Self

from kbpweb.local.errors import DISK_FULL, ServiceError
from kbpweb.local.folders import Home
from kbpweb.local.guard import SECONDS_TO_STOP
from kbpweb.local.locks import is_free, lock, try_lock

MAX_STARTS_IN_A_ROW = 4
SECONDS_TO_PROVE_SOUND = 30
MAX_LOG_BYTES = 10_000_000
FEWEST_FREE_BYTES = 32 * 2**20  # PostgreSQL writes its journal in files of half that.


@dataclass(frozen=True)
class Service:
    name: str
    command: list[str]
    stop_signal: signal.Signals
    is_ready: Callable[[], bool] = lambda: True
    prepare: Callable[[], None] = lambda: None  # Called before each start, when no other copy is running.
    environment: Mapping[str, str] = field(default_factory=dict)
    options: Mapping[str, Any] = field(default_factory=dict)  # For `subprocess.Popen`.


class Share:
    """This process's share in one service."""

    def __init__(self, home: Home, service: Service, needs: list[int]) -> None:
        self._home, self._service, self._needs = home, service, needs
        self._users = home.folder("run") / f"{service.name}.users"
        self._running = _running_lock(home, service.name)
        self._log = home.folder("logs") / f"{service.name}.log"
        self._starts: list[float] = []
        self._guard: subprocess.Popen[bytes] | None = None
        self.held = lock(self._users, shared=True)

    def keep_running(self) -> None:
        running = try_lock(self._running)
        if running is None:
            return
        with running:
            if self._starts and time.monotonic() - self._starts[-1] > SECONDS_TO_PROVE_SOUND:
                self._starts.clear()
            if len(self._starts) >= MAX_STARTS_IN_A_ROW:
                raise ServiceError(f"{self._service.name} keeps stopping. {self._cause()}")
            time.sleep(0.3 * len(self._starts))  # What a killed server left behind takes a moment to go.
            self._starts.append(time.monotonic())
            self._service.prepare()
            self._start_guard(running)

    def _cause(self) -> str:
        if shutil.disk_usage(self._home.path).free < FEWEST_FREE_BYTES:  # The log could not say so.
            return f"{self._home.path}: {DISK_FULL}"
        last_line = self._log.read_text(errors="replace").strip().rpartition("\n")[2]
        return f"{self._log} ends: {last_line}"

    def _start_guard(self, running: IO[str]) -> None:
        service = self._service
        options = {"args": service.command, "cwd": str(self._home.path), **service.options}
        locks = {"users": str(self._users), "running": running.fileno(), "needs": self._needs}
        orders = {**locks, "stop_signal": service.stop_signal, "options": options}
        if self._log.exists() and self._log.stat().st_size > MAX_LOG_BYTES:
            self._log.replace(self._log.with_suffix(".old"))
        with self._log.open("a") as log:
            self._guard = subprocess.Popen(
                [sys.executable, "-P", "-m", "kbpweb.local.guard", json.dumps(orders)],
                env={**os.environ, "KBP_HOME": str(self._home.path), **service.environment},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                # The guard inherits our shares in earlier services, which therefore stop after this one.
                pass_fds=[running.fileno(), *self._needs, *service.options.get("pass_fds", [])],
                start_new_session=True,
            )

    def release(self) -> None:
        """Give up the share and, if it was the last, wait until the service has stopped."""
        self.held.close()
        deadline = time.monotonic() + SECONDS_TO_STOP + 2
        while not is_free(self._running) and time.monotonic() < deadline:
            if not is_free(self._users) and is_free(self._users, shared=True):
                return
            time.sleep(0.02)
        if self._guard:
            self._guard.poll()


class Supervisor:
    """A context in which services can be used. One that dies is restarted; one that keeps dying ends the context."""

    def __init__(self, home: Home) -> None:
        self.home = home
        self._shares: list[Share] = []
        self._leaving = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._failure: ServiceError | None = None

    def __enter__(self) -> Self:
        self._watcher.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._leaving.set()
        self._watcher.join()
        while self._shares:
            self._shares.pop().release()
        if self._failure:
            raise self._failure from None

    def use(self, service: Service) -> None:
        """Join the service, or start it, and wait until it is ready."""
        self.home.link_socket_path()
        share = Share(self.home, service, needs=[share.held.fileno() for share in self._shares])
        try:
            share.keep_running()
            while not service.is_ready():
                time.sleep(0.05)
                share.keep_running()
        finally:
            self._shares.append(share)

    def _watch(self) -> None:
        try:
            while not self._leaving.wait(0.5):
                for share in self._shares:
                    share.keep_running()
        except (ServiceError, OSError) as error:
            self._failure = ServiceError(str(error))
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)


def is_running(home: Home, name: str) -> bool:
    return not is_free(_running_lock(home, name))


def wait_until_stopped(home: Home, name: str) -> None:
    lock(_running_lock(home, name)).close()


def _running_lock(home: Home, name: str) -> Path:
    """The file that a service's guard keeps locked."""
    return home.folder("run") / f"{name}.running"

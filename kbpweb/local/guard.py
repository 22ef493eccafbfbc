"""A small process that runs one service and stops it when its last user has gone, even by kill -9.

Users hold a shared lock on one file. The guard keeps trying for the exclusive lock, which it gets when none is left,
and holds it while the service stops, so that a newcomer waits and then starts a fresh one.
"""

import ctypes
import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from kbpweb.local.locks import try_lock

PR_SET_PDEATHSIG = 1
PR_SET_CHILD_SUBREAPER = 36
SECONDS_TO_STOP = 10


def guard(users: str, running: int, needs: list[int], stop_signal: int, options: dict[str, Any]) -> None:
    def stop_with_guard() -> None:
        _set_option(PR_SET_PDEATHSIG, stop_signal)

    _set_option(PR_SET_CHILD_SUBREAPER, 1)
    service = subprocess.Popen(**options, start_new_session=True, preexec_fn=stop_with_guard)
    unused = None
    while service.poll() is None and not (unused := try_lock(Path(users))):
        time.sleep(0.1)
    service.send_signal(stop_signal)
    with suppress(subprocess.TimeoutExpired):
        service.wait(SECONDS_TO_STOP)
    with suppress(ProcessLookupError):
        os.killpg(service.pid, signal.SIGKILL)
    service.wait()
    _end_orphans()
    # In this order, whoever waits for the service finds its needs given up, and whoever is let in next finds it gone.
    for held in (*needs, running):
        os.close(held)
    if unused:
        unused.close()


def _set_option(option: int, value: int) -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(option, value)


def _end_orphans() -> None:
    """PostgreSQL's backends leave its process group, and it cannot start again while a busy one is left."""
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if os.waitpid(int(process.name), os.WNOHANG) == (0, 0):  # An error, unless it is our child.
                os.kill(int(process.name), signal.SIGKILL)
                os.waitpid(int(process.name), 0)


if __name__ == "__main__":
    guard(**json.loads(sys.argv[1]))

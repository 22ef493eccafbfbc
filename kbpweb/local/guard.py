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
SECONDS_TO_STOP = 10


def guard(users: str, running: int, stop_signal: int, options: dict[str, Any]) -> None:
    def stop_with_guard() -> None:
        if sys.platform == "linux":
            ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, stop_signal)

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
    os.close(running)  # First, so that whoever is let in next finds the service gone.
    if unused:
        unused.close()


if __name__ == "__main__":
    guard(**json.loads(sys.argv[1]))

"""Looking at real processes from outside."""

import time
from contextlib import suppress
from pathlib import Path


def processes_of(home):
    """Map the id of each live process that works in the folder, or names it, to its command line."""
    found = {}
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            command = (process / "cmdline").read_text(errors="replace").replace("\0", " ")
            if (process / "cwd").readlink().is_relative_to(home) or f"{home}/run" in command:
                found[int(process.name)] = command
    return found


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.05)
    return result

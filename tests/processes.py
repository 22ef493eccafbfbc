"""Running real processes, and looking at them from outside."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

KBP = [str(Path(sys.executable).with_name("kbp"))]
MANAGE = [sys.executable, str(Path(__file__).parent.parent / "manage.py")]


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


class Installation:
    """Runs the real `kbp` command on a data folder of its own."""

    def __init__(self, home, **variables):
        self.home, self.started = home, []
        self.environment = os.environ | {"KBP_HOME": str(home), "KBP_WORKERS": "2", **variables}

    def run(self, *arguments, program=KBP):
        return subprocess.run([*program, *arguments], env=self.environment, capture_output=True, text=True, timeout=300)

    def start(self, *arguments):
        """Return the running process, with what it printed up to "Press Ctrl-C" as its `greeting`."""
        process = subprocess.Popen([*KBP, *arguments], env=self.environment, stdout=subprocess.PIPE, text=True)
        self.started.append(process)
        process.greeting = ""
        while "Ctrl-C" not in process.greeting:
            line = process.stdout.readline()
            assert line, f"It ended after {process.greeting!r}"
            process.greeting += line
        return process

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for process in self.started:
            process.terminate()
            process.communicate()

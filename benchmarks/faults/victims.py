"""Finding the processes to kill. Only descendants of the server that the script started are ever considered."""

import random
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

# Each is the child of a guard, and has these words in its command line.
SERVICES = {"worker": "-m celery", "valkey": "valkey-server", "postgresql": "bin/postgres", "web": "-m gunicorn"}
WORKER_CHILD = "worker child"
VICTIMS = (WORKER_CHILD, *SERVICES)


class Process(NamedTuple):
    id: int
    parent: int
    is_busy: bool
    command: str


def find(victim: str, server: int, chance: random.Random) -> int | None:
    """Return the victim's process id, or None while it is being restarted."""
    processes = _processes()

    def children(parents: list[int]) -> list[Process]:
        return [process for process in processes if process.parent in parents]

    services = children([guard.id for guard in children([server])])
    words = SERVICES["worker" if victim == WORKER_CHILD else victim]
    found = [service for service in services if words in service.command]
    if victim == WORKER_CHILD:
        found = children([worker.id for worker in found])
        found = [child for child in found if child.is_busy] or found
    return chance.choice(found).id if found else None


def _processes() -> list[Process]:
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            state, parent = (folder / "stat").read_text(errors="replace").rpartition(")")[2].split()[:2]
            if command := (folder / "cmdline").read_text(errors="replace").replace("\0", " "):
                found.append(Process(int(folder.name), int(parent), state == "R", command))
    return found

"""File locks. The kernel drops them however their holder ends, so they never go stale."""

import fcntl
from pathlib import Path
from typing import IO


def lock(path: Path, *, shared: bool = False) -> IO[str]:
    """Wait for the lock. It is held until the file, and every copy of it in a child process, is closed."""
    file = path.open("a+")
    fcntl.flock(file, fcntl.LOCK_SH if shared else fcntl.LOCK_EX)
    return file


def try_lock(path: Path, *, shared: bool = False) -> IO[str] | None:
    file = path.open("a+")
    try:
        fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
    except BlockingIOError:
        file.close()
        return None
    return file


def is_free(path: Path, *, shared: bool = False) -> bool:
    file = try_lock(path, shared=shared)
    if file:
        file.close()
    return file is not None

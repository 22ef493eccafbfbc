import errno

DISK_FULL = "The disk is full. Nothing that was saved has been lost: free some space, and try again."
_POSTGRESQL_DISK_FULL = "53100"


class ServiceError(Exception):
    """Something that kbpweb needs cannot be installed, started or reached. The message is one line for the user."""


def is_disk_full(error: BaseException | None) -> bool:
    """Whether this error, or one that led to it, is that this machine or the database's has no space left."""
    if error is None:
        return False
    is_here = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
    is_there = getattr(error, "sqlstate", None) == _POSTGRESQL_DISK_FULL
    return is_here or is_there or is_disk_full(error.__cause__ or error.__context__)

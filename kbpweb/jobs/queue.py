"""How apps define background work and ask for it. Handlers live in each app's jobs.py."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from django.db import transaction
from django.utils.module_loading import autodiscover_modules

from kbpweb.jobs.broker import send
from kbpweb.jobs.models import Job

Work = TypeVar("Work", bound=Callable[..., None])


@dataclass(frozen=True)
class Handler:
    work: Callable[..., None]
    on_failure: Callable[..., None] | None
    atomic: bool
    time_limit: Callable[..., float] | None


_handlers: dict[str, Handler] = {}


def handler(
    kind: str,
    *,
    on_failure: Callable[..., None] | None = None,
    atomic: bool = True,
    time_limit: Callable[..., float] | None = None,
) -> Callable[[Work], Work]:
    """Register `work(job, **arguments)`, and `on_failure(job, **arguments)` for when it has failed for good.

    An atomic handler's writes are committed together with "done". Any other must be safe to run again.
    `time_limit(**arguments)` gives the seconds after which an attempt's process is ended. It is only for work whose
    size is known beforehand, and which never waits long for a lock.
    """

    def register(work: Work) -> Work:
        _handlers[kind] = Handler(work, on_failure, atomic, time_limit)
        return work

    return register


def handlers() -> dict[str, Handler]:
    autodiscover_modules("jobs")
    return _handlers


def enqueue(kind: str, /, **arguments: Any) -> Job:
    """Store a job, and send it to a worker once the current transaction has committed."""
    job = Job.objects.create(kind=kind, arguments=arguments)
    transaction.on_commit(lambda: send([job.pk]), robust=True)
    return job

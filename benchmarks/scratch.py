"""An installation of its own for a benchmark. Import Django's models only inside it."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import django


@contextmanager
def scratch_installation(*, worker: bool = False) -> Iterator[None]:
    """Start real services, with the product's settings, in a data folder that is thrown away."""
    with tempfile.TemporaryDirectory(prefix="kbp-benchmark-") as home:
        for name in "DATABASE_URL", "CELERY_BROKER_URL":
            os.environ.pop(name, None)
        os.environ.update(KBP_HOME=home, DJANGO_SETTINGS_MODULE="kbpweb.settings")
        django.setup()
        from kbpweb.installation import running

        with running(worker=worker):
            yield

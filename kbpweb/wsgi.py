import gc
import os
from pathlib import Path

import django
from django.conf import settings
from django.contrib.staticfiles.finders import get_finders
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver


def collect_static_files_if_changed(root: Path) -> None:
    """Hashing and compressing them would otherwise add seconds to every start."""
    sources = [Path(storage.path(name)) for finder in get_finders() for name, storage in finder.list([])]
    listing = ascii(sorted((str(path), path.stat().st_mtime_ns) for path in sources))
    collected = root.with_suffix(".sources")
    if not (root.exists() and collected.exists() and collected.read_text() == listing):
        collected.unlink(missing_ok=True)
        call_command("collectstatic", interactive=False, clear=root.exists(), verbosity=0)
        collected.write_text(listing)


os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kbpweb.settings")
django.setup()
if settings.STATIC_ROOT:
    collect_static_files_if_changed(Path(settings.STATIC_ROOT))
application = get_wsgi_application()
get_resolver().check()  # Imports every view now, before gunicorn forks, and not during the first requests.
gc.freeze()  # The children then share that memory, and no collection walks it.

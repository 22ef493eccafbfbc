"""Where an installation keeps its data, and where all installations share their downloads."""

import hashlib
import os
import re
import secrets
import stat
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from kbpweb.local.errors import ServiceError

# A socket's path has at most 103 bytes on some systems, of which we add 23. Punctuation means something in URLs.
FIT_FOR_SOCKETS = re.compile(r"[\w./-]{1,80}", re.ASCII)


def cache_folder() -> Path:
    # PostgreSQL refuses to run as root, and no other user can reach programs in root's home.
    usual = platformdirs.site_cache_dir if os.geteuid() == 0 else platformdirs.user_cache_dir
    return Path(os.environ.get("KBP_CACHE") or usual("kbpweb")).expanduser().resolve()


@dataclass(frozen=True)
class Home:
    """One installation's data folder."""

    path: Path

    @classmethod
    def from_environment(cls) -> "Home":
        return cls(Path(os.environ.get("KBP_HOME") or platformdirs.user_data_dir("kbpweb")).expanduser().resolve())

    def folder(self, name: str) -> Path:
        """Return a subfolder that only its owner can enter, making it if need be."""
        folder = self.path / name
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise ServiceError(f"{self.path}: cannot be used as the data folder: {error.strerror}.") from error
        return folder

    @property
    def socket_path(self) -> Path:
        """The name under which clients reach sockets in this folder: its own, or that of a short link to it."""
        if FIT_FOR_SOCKETS.fullmatch(str(self.path)):
            return self.path
        return Path(f"/tmp/kbpweb-{os.geteuid()}") / hashlib.sha256(bytes(self.path)).hexdigest()[:20]

    def link_socket_path(self) -> None:
        link = self.socket_path
        if link == self.path:
            return
        link.parent.mkdir(mode=0o700, exist_ok=True)
        found = link.parent.lstat()
        if found.st_uid != os.geteuid() or stat.S_IMODE(found.st_mode) != 0o700:
            raise ServiceError(f"{link.parent}: is open to another user. Remove it, or choose a shorter KBP_HOME.")
        with suppress(FileExistsError):
            link.symlink_to(self.path)

    def secret_key(self) -> str:
        file = self.folder("run").parent / "secret-key"
        if not file.exists():
            # A link appears whole, and only for the first of several processes that start together.
            with tempfile.NamedTemporaryFile("w", dir=self.path) as draft, suppress(FileExistsError):
                print(secrets.token_urlsafe(50), file=draft, flush=True)
                os.fsync(draft.fileno())
                file.hardlink_to(draft.name)
        return file.read_text().strip()

"""What is installed from conda-forge, once, into the cache that all data folders share."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from kbpweb.local.errors import ServiceError
from kbpweb.local.folders import cache_folder
from kbpweb.local.locks import lock


@dataclass(frozen=True)
class Package:
    title: str
    name: str
    version: str
    data_only: bool = False  # Unpacked without its dependencies, which would be a second Python and spaCy.

    @property
    def prefix(self) -> Path:
        return cache_folder() / f"{self.name}-{self.version}"

    def program(self, name: str) -> str:
        return str(self.prefix / "bin" / name)

    def install(self) -> None:
        """Install unless that has been done. Packages that an interrupted attempt fetched are not fetched again."""
        complete = self.prefix / "complete"
        if complete.exists():
            return
        cache = cache_folder()
        try:
            if not cache.exists():
                cache.mkdir(parents=True, exist_ok=True)
                cache.chmod(0o755)
            installing = lock(cache / "install.lock")
        except OSError as error:
            raise ServiceError(f"{cache}: cannot install there: {error.strerror}. Set KBP_CACHE.") from error
        with installing:
            if complete.exists():
                return
            print(f"Installing {self.title} from conda-forge into {self.prefix} (first start only)", file=sys.stderr)
            # A child process, because rattler can crash as the interpreter exits.
            command = [sys.executable, "-P", "-m", "kbpweb.local.download", f"{self.name}={self.version}"]
            command += [str(self.prefix), "unpack" if self.data_only else "solve"]
            child = subprocess.run(
                command, stdin=installing, stdout=subprocess.PIPE, text=True, umask=0o022, check=False
            )
            if child.returncode:
                cause = child.stdout.strip() or f"the installer ended with status {child.returncode}"
                raise ServiceError(f"Could not install {self.title} from conda-forge: {cause}. Start again to resume.")
            complete.touch()


# A data folder belongs to one major version of PostgreSQL.
POSTGRESQL = Package("PostgreSQL", "postgresql", "18")
VALKEY = Package("Valkey", "valkey-server", "9")
SPACY_MODEL = Package("spaCy's English model", "spacy-model-en_core_web_md", "3.8.0", data_only=True)


def spacy_model_path() -> Path:
    return SPACY_MODEL.prefix / "site-packages" / "en_core_web_md" / f"en_core_web_md-{SPACY_MODEL.version}"


def installed_spacy_model() -> str:
    """Return the folder of the default model, downloading it the first time."""
    SPACY_MODEL.install()
    return str(spacy_model_path())

"""Documents, from one file of any supported format, an archive or a folder."""

import os
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path, PurePosixPath

from extraction.errors import InputError
from extraction.formats import limits
from extraction.formats.archives import Allowance, ArchiveTooLarge, gzip_opener, tar_members, zip_members
from extraction.formats.document_readers import READERS
from extraction.formats.files import File, open_path, quoted, size_of, suffix_of
from extraction.formats.source import SourceDocument

Report = Callable[[InputError], None]
Member = tuple[str, Callable[[str], AbstractContextManager[File]]]

_ARCHIVES = {".zip": zip_members, ".tar": tar_members}
_COMPRESSED = {".gz": "", ".tgz": ".tar"}
_LITTER = re.compile(r"(^|/)(\.[^./]|~\$|__MACOSX/|Thumbs\.db$|desktop\.ini$)", re.IGNORECASE)

DOCUMENT_SUFFIXES = tuple(filter(None, [*READERS, *_ARCHIVES, *_COMPRESSED]))


def read_documents(name: str, file: File, report: Report | None = None) -> Iterator[SourceDocument]:
    """Yield a file's documents. Each file gives all of its documents or none.

    InputError is raised if this file cannot be read. If it is an archive, a file inside it that cannot be read is
    passed to `report` while the rest goes on; without `report` that is raised too. Pages left out of a document
    also go to `report`, or without one to a warning.
    """
    stem = PurePosixPath(_label(name)).name
    reading = _Reading(report)
    return reading.at_least_one(name, reading.file(name, stem, _without_suffix(stem), file))


def read_documents_at(path: str | Path, report: Report | None = None) -> Iterator[SourceDocument]:
    """Do the same for a file or a folder on disk."""
    if not Path(path).is_dir():
        with open_path(path) as file:
            yield from read_documents(str(path), file, report)
        return
    reading = _Reading(report)
    members: list[Member] = []
    for folder, _, names in os.walk(
        path, onerror=lambda e: reading.problem(InputError(e.filename, "cannot be opened"))
    ):
        paths = (Path(folder, name) for name in names)
        members += [(str(found.relative_to(path)), partial(_open_on_disk, found)) for found in paths]
    yield from reading.at_least_one(str(path), reading.members(str(Path(path)), "", members, None, 0))


def _open_on_disk(path: Path, source: str) -> AbstractContextManager[File]:
    if not path.is_file():
        raise InputError(source, "is a broken link or not a plain file")
    return open_path(path)


class _Reading:
    def __init__(self, report: Report | None) -> None:
        self._report = report
        self._problems = 0
        self._inside = False  # Whether a folder or an archive has been entered.
        self._texts: dict[str, int] = {}

    def problem(self, error: InputError) -> None:
        if self._report is None:
            raise error
        self._problems += 1
        self._report(error)

    def at_least_one(self, source: str, documents: Iterable[SourceDocument]) -> Iterator[SourceDocument]:
        yield from documents
        if not self._texts and not self._problems:
            raise InputError(source, "holds no documents")

    def file(
        self, source: str, name: str, id: str, file: File, allowance: Allowance | None = None, depth: int = 0
    ) -> Iterator[SourceDocument]:
        suffix = suffix_of(name)
        if suffix not in _ARCHIVES and suffix not in _COMPRESSED:
            yield from self._unseen(source, _reader_for(source, suffix)(source, id, file, suffix))
            return
        limits.check_size(source, size := size_of(file), limits.MAX_FILE_BYTES)
        if depth >= limits.MAX_ARCHIVE_DEPTH:
            raise InputError(source, f"archives are nested more than {limits.MAX_ARCHIVE_DEPTH} deep")
        allowance = allowance or Allowance(source, size)
        if suffix in _COMPRESSED:
            with allowance.unpack(source, gzip_opener(file)) as inner:
                name = name[: -len(suffix)] + _COMPRESSED[suffix]
                yield from self.file(source, name, id, inner, allowance, depth + (suffix_of(name) != ".tar"))
            return
        members: list[Member] = [
            (inner_name, partial(allowance.unpack, opener=opener))
            for inner_name, opener in _ARCHIVES[suffix](source, file, allowance)
        ]
        yield from self.members(source, f"{id}/" if self._inside else "", members, allowance, depth + 1)

    def members(
        self, source: str, prefix: str, members: list[Member], allowance: Allowance | None, depth: int
    ) -> Iterator[SourceDocument]:
        self._inside = True
        members = sorted(((_label(name), opener) for name, opener in members), key=lambda member: member[0])
        members = [member for member in members if not _LITTER.search(member[0])]
        ids = _ids([name for name, _ in members], zipped=allowance is not None)
        for (name, opener), id in zip(members, ids, strict=True):
            inner_source = f"{source}/{name}"
            try:
                with opener(inner_source) as file:
                    yield from self.file(inner_source, name, prefix + id, file, allowance, depth)
            except InputError as error:
                if allowance and isinstance(error, ArchiveTooLarge):
                    raise
                self.problem(error)

    def _unseen(self, source: str, documents: Iterable[SourceDocument]) -> Iterator[SourceDocument]:
        for document in documents:
            if document.id not in self._texts:
                self._texts[document.id] = hash(document.text)
                if document.left_out:
                    (self._report or _warn)(InputError(source, document.left_out))
                yield document
            elif self._texts[document.id] != hash(document.text):
                self.problem(InputError(source, f"the id {quoted(document.id)} was already given to another text"))


def _warn(problem: InputError) -> None:
    warnings.warn(str(problem), stacklevel=2)


def _reader_for(source: str, suffix: str) -> Callable[[str, str, File, str], Iterable[SourceDocument]]:
    # LDC's files end in a number, as in AFP_ENG_20090101.0001.
    if reader := READERS.get("" if suffix[1:].isdigit() else suffix):
        return reader
    raise InputError(source, f"{suffix} files cannot be read; use one of {', '.join(DOCUMENT_SUFFIXES)}")


def _label(name: str) -> str:
    parts = name.encode(errors="replace").decode().replace("\\", "/").split("/")
    return "/".join(part for part in parts if part not in ("", ".", ".."))


def _without_suffix(name: str) -> str:
    while (suffix := suffix_of(name)) in DOCUMENT_SUFFIXES:
        name = name[: -len(suffix)]
        if suffix != ".gz":
            break
    return name


def _ids(names: list[str], zipped: bool) -> list[str]:
    """Name files by their paths, keeping the extension only where two would otherwise clash."""
    # A zipped folder gives the same ids as the folder.
    if zipped and all("/" in name for name in names) and len({name.partition("/")[0] for name in names}) == 1:
        names = [name.partition("/")[2] for name in names]
    stems = [_without_suffix(name) for name in names]
    counts = Counter(stems)
    return [stem if counts[stem] == 1 else name for name, stem in zip(names, stems, strict=True)]

"""Unpacks zip, tar and gzip within the limits. A member's name is only ever a label, never a path on disk."""

import gzip
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from tempfile import SpooledTemporaryFile

from extraction.errors import InputError
from extraction.formats import limits
from extraction.formats.files import File, size_of

Opener = Callable[[], File]

_DAMAGE = (OSError, EOFError, ValueError, zipfile.BadZipFile, tarfile.TarError, zlib.error)
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # zipfile unpacks the others with no bound on memory.
_LONG_ENTRY_BYTES = 200


class ArchiveTooLarge(InputError):
    """Refuses the whole archive, however deep inside it the limit was passed."""


class Allowance:
    """What one archive, with the archives inside it, may still unpack."""

    def __init__(self, source: str, packed_bytes: int) -> None:
        self._source = source
        self._limit = self._bytes = limits.expansion_limit(packed_bytes)
        self._members = limits.MAX_ARCHIVE_MEMBERS

    def expect(self, size: int, members: int = 0) -> None:
        self._members -= members
        if self._members < 0:
            raise _too_many_files(self._source)
        if size > self._bytes:
            cause = f"unpacks to more than {self._limit // limits.MB:,} MB, the limit for an archive of its size"
            raise ArchiveTooLarge(self._source, cause)

    @contextmanager
    def unpack(self, source: str, opener: Opener) -> Iterator[File]:
        with SpooledTemporaryFile(8 * limits.MB) as copy:
            try:
                with opener() as packed:
                    while chunk := packed.read(limits.MB):
                        self.expect(len(chunk))
                        self._bytes -= copy.write(chunk)
                        limits.check_size(source, copy.tell(), limits.MAX_FILE_BYTES)
            except NotImplementedError:
                raise InputError(source, "is packed by an unsupported method; zip it again") from None
            except RuntimeError:
                raise InputError(source, "has a password") from None
            except _DAMAGE:
                raise InputError(source, "is damaged and cannot be unpacked") from None
            copy.seek(0)
            yield copy


def gzip_opener(file: File) -> Opener:
    return lambda: gzip.GzipFile(fileobj=file, mode="rb")  # type: ignore[return-value]


def _open_zip(source: str, file: File, damage: str) -> zipfile.ZipFile:
    try:
        # ZipFile makes an object of every entry before they can be counted, so ask the closing record first.
        end = zipfile._EndRecData(file)  # type: ignore[attr-defined]
        entries, directory_bytes = end[4:6] if end else (0, 0)
        if max(entries, directory_bytes // _LONG_ENTRY_BYTES) > limits.MAX_ARCHIVE_MEMBERS:
            raise _too_many_files(source)
        return zipfile.ZipFile(file)
    except (*_DAMAGE, NotImplementedError):
        raise InputError(source, damage) from None


def _too_many_files(source: str) -> InputError:
    return ArchiveTooLarge(source, f"holds more than {limits.MAX_ARCHIVE_MEMBERS:,} files; split it")


def check_office_file(source: str, file: File, markup_limit: int) -> None:
    """Refuse a DOCX or XLSX file, which is a zip, that unpacks to too much."""
    limits.check_size(source, size := size_of(file), limits.MAX_PARSED_BYTES)
    members = _open_zip(source, file, "is damaged, has a password, or is not what its name says").infolist()
    if any(member.compress_type not in _BOUNDED_METHODS for member in members):
        raise InputError(source, "is packed by an unsupported method; save it again")
    unpacked = sum(member.file_size for member in members)
    markup = sum(member.file_size for member in members if "/media/" not in member.filename)
    limits.check_size(source, unpacked, min(limits.expansion_limit(size), 2 * limits.MAX_PARSED_BYTES), "its content")
    limits.check_size(source, markup, markup_limit, "its content")


def zip_members(source: str, file: File, allowance: Allowance) -> list[tuple[str, Opener]]:
    archive = _open_zip(source, file, "is damaged or is not a zip file")
    members = [
        member
        for member in archive.infolist()
        if not member.filename.endswith(("/", "\\")) and not stat.S_ISLNK(member.external_attr >> 16)
    ]
    allowance.expect(sum(member.file_size for member in members), len(members))
    return [(member.filename, partial(_open_zipped, archive, member)) for member in members]


def _open_zipped(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> File:
    if member.compress_type not in _BOUNDED_METHODS:
        raise NotImplementedError
    return archive.open(member)


def tar_members(source: str, file: File, allowance: Allowance) -> list[tuple[str, Opener]]:
    members: list[tuple[str, Opener]] = []
    try:
        archive = tarfile.open(fileobj=file, mode="r:", errors="replace")  # noqa: SIM115
        for member in archive:
            allowance.expect(member.size, 1)
            if member.isfile():
                members.append((member.name, partial(archive.extractfile, member)))  # type: ignore[arg-type]
    except _DAMAGE:
        raise InputError(source, "is damaged or is not a tar file") from None
    return members

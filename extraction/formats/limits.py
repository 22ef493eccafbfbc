"""How much input is accepted. docs/formats.md lists these figures."""

from extraction.errors import InputError

MB = 1_000_000

MAX_FILE_BYTES = 1_000 * MB  # Archives and JSON Lines, which are read in pieces.
MAX_PARSED_BYTES = 100 * MB  # Every other format, which is read whole.
MAX_MARKUP_BYTES = 20 * MB  # HTML, Markdown and the XML of one DOCX, whose trees take many times their size.
MAX_EXPANDED_BYTES = 5_000 * MB
MAX_EXPANSION_RATIO = 200  # Prose compresses about 3 to 1.
FREE_EXPANSION_BYTES = 20 * MB  # Below this size the ratio does not matter.
MAX_ARCHIVE_MEMBERS = 200_000
MAX_ARCHIVE_DEPTH = 3
MAX_DOCUMENT_LENGTH = 10_000_000
MAX_LINE_BYTES = 6 * MAX_DOCUMENT_LENGTH  # JSON may spell a character as \uXXXX.
MAX_MARKS = 500_000  # Tags, line breaks and other markup in one document, each of which costs an object.
MAX_PDF_PAGES = 10_000
MAX_PDF_MEMORY = 1_000 * MB
MAX_PDF_SECONDS = 120
MAX_TABLE_ROWS = 1_000_000
MAX_TABLE_CELLS = 20_000_000
MAX_TABLE_COLUMNS = 200
MAX_NAME_LENGTH = 300  # Ids, names and values. The database's columns for names are this wide.


def check_size(source: str, size: int, limit: int, what: str = "the file") -> None:
    if size > limit:
        raise InputError(source, f"{what} is larger than the limit of {limit // MB:,} MB; split it")


def check_marks(source: str, count: int, line: int | None = None) -> None:
    if count > MAX_MARKS:
        raise InputError(source, f"has more than {MAX_MARKS:,} tags, marks or lines; split it", line)


def expansion_limit(packed_bytes: int) -> int:
    """Return the most that an archive of this size may unpack to, archives inside it included."""
    return min(MAX_EXPANDED_BYTES, max(FREE_EXPANSION_BYTES, packed_bytes * MAX_EXPANSION_RATIO))

"""Each text is parsed once, and only when a run needs it."""

import hashlib
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING

from django.conf import settings
from django.db.models import QuerySet

from extraction import records
from extraction.pieces import LONGEST_PIECE, pieces_of
from kbpweb.corpus.bulk import batched, batched_by_size
from kbpweb.corpus.models import TEXT_BYTES, Document, Parse

if TYPE_CHECKING:
    from extraction.analysis.parser import Parser

_MOST_SAMPLED = 2_000


@cache
def parser() -> "Parser":
    # Imported here, so that only workers pay for spaCy.
    from extraction.analysis.parser import Parser

    return Parser(settings.SPACY_MODEL)


def parses_of(pieces: Iterable[tuple[int, records.Document]]) -> Iterator[bytes]:
    """Yield the parse of each (key of a document, its whole text or a piece)."""
    version = parser().version
    for batch in batched_by_size((((key, piece), len(piece.text)) for key, piece in pieces), LONGEST_PIECE // 2):
        digests = [hashlib.sha256(piece.text.encode()).hexdigest() for _, piece in batch]
        cached = Parse.objects.filter(version=version, digest__in=digests).values_list("digest", "data")
        parses = {digest: bytes(data) for digest, data in cached}
        missing = {digest: each for digest, each in zip(digests, batch, strict=True) if digest not in parses}
        parses.update(zip(missing, parser().parse([piece for _, piece in missing.values()]), strict=True))
        # In one order, so that two workers with the same texts cannot deadlock.
        made = [Parse(document_id=missing[d][0], digest=d, version=version, data=parses[d]) for d in sorted(missing)]
        Parse.objects.bulk_create(made, ignore_conflicts=True)
        yield from (parses[digest] for digest in digests)


def parsed_sample(documents: QuerySet[Document], most_bytes: int) -> Iterator[tuple[records.Document, bytes]]:
    """Yield as many of the documents as fit, and of a long one its first piece. The choice is random but repeatable."""
    keys = []
    for key, size in documents.annotate(size=TEXT_BYTES).values_list("pk", "size").order_by("digest")[:_MOST_SAMPLED]:
        if min(size, LONGEST_PIECE) <= most_bytes:
            keys.append(key)
            most_bytes -= min(size, LONGEST_PIECE)
    for batch in batched(keys, 20):
        chosen = Document.objects.filter(pk__in=batch).order_by("pk")
        openings = [(document.pk, next(pieces_of(document.record())).document) for document in chosen]
        yield from zip((opening for _, opening in openings), parses_of(openings), strict=True)

"""Each document is parsed once, and only when a run needs it."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from django.conf import settings
from django.db.models import QuerySet

from extraction import records
from kbpweb.corpus.bulk import batched
from kbpweb.corpus.models import TEXT_BYTES, Document, Parse

if TYPE_CHECKING:
    from extraction.analysis.parser import Parser

_MOST_SAMPLED = 2_000


@cache
def parser() -> "Parser":
    # Imported here, so that only workers pay for spaCy.
    from extraction.analysis.parser import Parser

    return Parser(settings.SPACY_MODEL)


def parses_of(documents: Sequence[Document]) -> list[bytes]:
    version = parser().version
    cached = Parse.objects.filter(version=version, digest__in=[document.digest for document in documents])
    parses = {digest: bytes(data) for digest, data in cached.values_list("digest", "data")}
    missing = list({document.digest: document for document in documents if document.digest not in parses}.values())
    made = [
        Parse(document=document, digest=document.digest, version=version, data=data)
        for document, data in zip(missing, parser().parse([document.record() for document in missing]), strict=True)
    ]
    Parse.objects.bulk_create(made, ignore_conflicts=True)
    parses.update((parse.digest, bytes(parse.data)) for parse in made)
    return [parses[document.digest] for document in documents]


def parsed_sample(documents: QuerySet[Document], most_bytes: int) -> Iterator[tuple[records.Document, bytes]]:
    """Yield as many of the documents as fit, or else the shortest. The choice is random but the same each time."""
    sizes = documents.annotate(size=TEXT_BYTES).values_list("pk", "size")
    keys = []
    for key, size in sizes.order_by("digest")[:_MOST_SAMPLED]:
        if size <= most_bytes:
            keys.append(key)
            most_bytes -= size
    for batch in batched(keys or [key for key, _ in sizes.order_by("size")[:1]], 20):
        chosen = list(Document.objects.filter(pk__in=batch).order_by("pk"))
        yield from zip((document.record() for document in chosen), parses_of(chosen), strict=True)

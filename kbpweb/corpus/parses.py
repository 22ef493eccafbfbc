"""Each document is parsed once, and only when a run needs it."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from django.conf import settings

from kbpweb.corpus.models import Document, Parse

if TYPE_CHECKING:
    from extraction.analysis.parser import Parser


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

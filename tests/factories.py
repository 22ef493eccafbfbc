"""Rows for tests. Each function fills in whatever the test does not care about."""

import itertools

from extraction import records
from extraction.values.keys import KEY_VERSION, value_key
from kbpweb.accounts.models import User
from kbpweb.corpus.documents import store_documents
from kbpweb.corpus.models import Collection, Membership, Role
from kbpweb.queries.models import Query
from kbpweb.runs.models import Fill, Response

PASSWORD = "correct horse battery staple"
_numbers = itertools.count(1)


def make_user(username=None, password=None, **fields):
    """Without a password the user signs in by `client.force_login` only, which saves the slow hashing."""
    return User.objects.create_user(username or f"user{next(_numbers)}", password=password, **fields)


def make_collection(name=None, **fields):
    return Collection.objects.create(name=name or f"Collection {next(_numbers)}", **fields)


def make_member(collection, role=Role.REVIEWER, **fields):
    user = make_user(**fields)
    Membership.objects.create(collection=collection, user=user, role=role)
    return user


def make_document(collection, text="Ada Quill is a chemist.", external_id=None, **fields):
    external_id = external_id or f"doc-{next(_numbers)}"
    store_documents(collection, [records.Document(external_id, text, **fields)])
    return collection.documents.get(external_id=external_id, is_current=True)


def make_query(collection, name="Ada Quill", type="PER", external_id=None, **fields):
    external_id = external_id or f"query-{next(_numbers)}"
    return Query.objects.create(collection=collection, external_id=external_id, name=name, type=type, **fields)


def make_fill(query, slot="per:title", value="chemist", confidence=0.8, *, evidence=None, features=None, **fields):
    """Make a chosen fill with one response, whose document is `evidence` or else a sentence made up for it."""
    fill = Fill.objects.create(
        collection=query.collection,
        query=query,
        slot=slot,
        key=value_key(slot, value),
        key_version=KEY_VERSION,
        value=value,
        confidence=confidence,
        **{"status": Fill.Status.CHOSEN, **fields},
    )
    document = make_document(query.collection, evidence) if evidence else None
    make_response(fill, document, confidence=confidence, features=features or {})
    return fill


def make_response(fill, document=None, pipeline="token-patterns", confidence=0.8, **fields):
    """Support a fill with the whole of a document, and keep the fill's summary in step without voting."""
    name = fill.query.name
    document = document or make_document(fill.collection, f"{name} is linked with {fill.value}.")
    defaults = {"value": fill.value, "evidence_start": 0, "evidence_end": len(document.text)}
    defaults["evidence"] = document.text
    for part, words in ("entity", name), ("value", fill.value):
        start = document.text.find(words)
        defaults[f"{part}_start"], defaults[f"{part}_end"] = (start, start + len(words)) if start >= 0 else (0, 0)
    response = Response.objects.create(
        fill=fill, document=document, pipeline=pipeline, confidence=confidence, **defaults | fields
    )
    if fill.best_response is None or confidence > fill.confidence:
        fill.best_response, fill.confidence = response, confidence
    fill.response_count += 1
    fill.pipelines = sorted({*fill.pipelines, pipeline})
    fill.save(update_fields=["best_response", "confidence", "response_count", "pipelines"])
    return response

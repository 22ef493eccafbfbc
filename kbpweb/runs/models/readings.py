"""What fills are built from: the responses to each document, ours and imported."""

from django.db import models

from kbpweb.corpus.models import Document
from kbpweb.queries.models import Query
from kbpweb.runs.models.fields import JSONTextField


class Reading(models.Model):
    """What a system found in a document for a query, before corpus features. It spares later runs the work."""

    IMPORTED = ""  # In place of a system's name, for the responses of other people's extractors.

    query = models.ForeignKey(Query, models.CASCADE, related_name="readings", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    system = models.CharField(max_length=100)
    signature = models.CharField(max_length=64)  # Of all else that decides the responses.
    responses = JSONTextField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["query", "system", "document"], name="one_reading_a_pair")]

    def __str__(self) -> str:
        return f"Document {self.document_id} read for query {self.query_id}"


class Combination(models.Model):
    """What a query's responses were last built from, so that a run can skip the query if none of it changed."""

    query = models.OneToOneField(Query, models.CASCADE, primary_key=True, related_name="+")
    signature = models.CharField(max_length=64)

    def __str__(self) -> str:
        return f"Responses of query {self.query_id}"


class ImportedResponse(models.Model):
    """A response from someone else's extractor, placed in its document. Runs give it features and a fill."""

    query = models.ForeignKey(Query, models.CASCADE, related_name="imported_responses")
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    pipeline = models.CharField(max_length=100)
    digest = models.CharField(max_length=64)
    response = models.JSONField()

    def __str__(self) -> str:
        return f"{self.pipeline}: {self.response['value']}"

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models

from extraction import records
from extraction.formats.limits import MAX_NAME_LENGTH
from extraction.slots import Kind
from kbpweb.corpus.models import MAX_ID_LENGTH, Collection, Document
from kbpweb.jobs.models import Job


class EntityType(models.TextChoices):
    PER = "PER", "Person"
    ORG = "ORG", "Organisation"


class Query(models.Model):
    """A person or organisation to fill slots for."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="queries", db_index=False)
    external_id = models.CharField("id", max_length=MAX_ID_LENGTH)
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    type = models.CharField(max_length=3, choices=EntityType)
    aliases = ArrayField(models.CharField(max_length=MAX_NAME_LENGTH), default=list, blank=True)
    # A document that names this entity, and where. It need not have been imported.
    source_id = models.CharField("source document", max_length=MAX_ID_LENGTH, blank=True)
    source_start = models.PositiveIntegerField(null=True, blank=True)
    source_end = models.PositiveIntegerField(null=True, blank=True)
    node_id = models.CharField("id in the reference KB", max_length=MAX_ID_LENGTH, blank=True)
    ignore = ArrayField(models.CharField(max_length=60), verbose_name="ignored slots", default=list, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name_plural = "queries"
        constraints = [models.UniqueConstraint(fields=["collection", "external_id"], name="one_query_an_id")]

    def __str__(self) -> str:
        return self.name

    def record(self) -> records.Query:
        start, end = self.source_start, self.source_end
        return records.Query(
            self.external_id,
            self.name,
            Kind(self.type),
            aliases=tuple(self.aliases),
            document_id=self.source_id,
            span=None if start is None or end is None else records.Span(start, end),
            node_id=self.node_id,
            ignore=frozenset(self.ignore),
        )


class Namesake(models.Model):
    """A note that a document, in any version, is about someone else with the query's name."""

    query = models.ForeignKey(Query, models.CASCADE, related_name="namesakes", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    marked_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["query", "document"], name="one_namesake_note")]

    def __str__(self) -> str:
        return f"{self.document} is not about {self.query}"


class ReferenceFact(models.Model):
    """A fact that the user's own knowledge base already holds."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="reference_facts", db_index=False)
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    name_key = models.CharField(max_length=MAX_NAME_LENGTH, editable=False)
    type = models.CharField(max_length=3, choices=EntityType)
    node_id = models.CharField("id in the reference KB", max_length=MAX_ID_LENGTH, blank=True)
    slot = models.CharField(max_length=60)
    value = models.TextField()
    digest = models.CharField(max_length=64, editable=False)

    class Meta:
        indexes = [
            models.Index(fields=["collection", "name_key"], name="facts_by_name"),
            models.Index(fields=["collection", "node_id"], name="facts_by_node"),
        ]
        constraints = [models.UniqueConstraint(fields=["collection", "digest"], name="each_fact_once")]

    def __str__(self) -> str:
        return f"{self.name}, {self.slot}: {self.value}"

    def record(self) -> records.Fact:
        return records.Fact(self.name, Kind(self.type), self.slot, self.value, self.node_id)


class Suggestions(models.Model):
    """The people and organisations that a sample of a collection's documents names most often."""

    collection = models.OneToOneField(Collection, models.CASCADE, primary_key=True, related_name="+")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    sampled = models.PositiveIntegerField(default=0)
    names = models.JSONField(default=list)  # suggesting.Suggestion rows.

    def __str__(self) -> str:
        return f"Suggestions for {self.collection}"

    @property
    def is_pending(self) -> bool:
        return self.job is not None and not self.job.finished

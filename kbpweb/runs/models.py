from typing import Any

import orjson
from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.urls import reverse

from extraction.records import Span
from extraction.slots import SLOTS
from kbpweb.corpus.models import Collection, Document
from kbpweb.queries.models import Query

MAX_KEY_LENGTH = 500
MANUAL = "manual"  # In place of a pipeline's name, on evidence that a reviewer selected. Runs leave it alone.


class JSONTextField(models.JSONField):
    """JSON that SQL never looks into. As text it is smaller than jsonb, and several times quicker to read."""

    def db_type(self, connection: Any) -> str:
        return "text"

    def get_db_prep_value(self, value: Any, connection: Any, prepared: bool = False) -> str:
        return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY).decode()

    def from_db_value(self, value: str | None, expression: Any, connection: Any) -> Any:
        return None if value is None else orjson.loads(value)


class Run(models.Model):
    """One pass of a system over the documents that a collection's queries retrieve."""

    class State(models.TextChoices):
        LEARNING = "learning", "Learning from known facts"
        RETRIEVING = "retrieving", "Finding documents"
        READING = "reading", "Reading documents"
        SCORING = "scoring", "Scoring and voting"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    CANCELLABLE = (State.LEARNING, State.RETRIEVING, State.READING)
    ACTIVE = (*CANCELLABLE, State.SCORING)

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="runs")
    system = models.CharField(max_length=100, default="default")
    query_ids = ArrayField(models.BigIntegerField(), null=True, blank=True)  # Null for every query.
    learns = models.BooleanField(default=False)  # From the collection's known facts, before it reads.
    state = models.CharField(max_length=10, choices=State, default=State.RETRIEVING)
    error = models.TextField(blank=True)
    documents_retrieved = models.PositiveIntegerField(default=0)
    documents_to_read = models.PositiveIntegerField(default=0)  # The others were read by earlier runs.
    documents_read = models.PositiveIntegerField(default=0)
    capped = models.JSONField(default=list, blank=True)  # [query name, documents that name it, documents used]
    failures = models.JSONField(default=list, blank=True)  # [document id, cause]
    started_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Run {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("runs:run", args=[self.collection_id, self.pk])

    @property
    def is_active(self) -> bool:
        return self.state in self.ACTIVE

    @property
    def can_be_cancelled(self) -> bool:
        return self.state in self.CANCELLABLE

    def queries(self) -> models.QuerySet[Query]:
        queries = Query.objects.filter(collection=self.collection_id).order_by("pk")
        return queries if self.query_ids is None else queries.filter(pk__in=self.query_ids)


class Batch(models.Model):
    """One job's share of what a run has yet to do: documents to read, or queries whose readings to combine."""

    class Kind(models.TextChoices):
        READ = "read-batch"
        COMBINE = "combine-batch"

    class State(models.TextChoices):
        WAITING = "waiting"
        QUEUED = "queued"
        STARTED = "started"

    run = models.ForeignKey(Run, models.CASCADE, related_name="batches", db_index=False)
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.READ)
    work = models.JSONField()  # reading.Task rows, or the keys of queries.
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)

    class Meta:
        indexes = [models.Index(fields=["run", "state", "id"], name="batches_in_turn")]

    def __str__(self) -> str:
        return f"Batch {self.pk} of {self.run}"


class Pending(models.Model):
    """A query that a run has yet to combine, and how far the reading of its documents has got."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="pending", db_index=False)
    query_id = models.BigIntegerField()  # Not a foreign key, so that deleting a query never waits for a run.
    size = models.PositiveBigIntegerField()  # Bytes of text behind its responses.
    to_read = models.PositiveIntegerField()
    read = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "query_id"], name="each_query_pending_once")]

    def __str__(self) -> str:
        return f"Query {self.query_id} of {self.run}"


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


class ModelVersion(models.Model):
    """A confidence model retrained for one collection. While none is live, the shipped model scores."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="model_versions", db_index=False)
    system = models.CharField(max_length=100)
    number = models.PositiveIntegerField()
    weights = models.JSONField()  # ConfidenceModel.to_dict()
    is_live = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["collection", "system", "number"], name="one_model_a_number"),
            models.UniqueConstraint(
                fields=["collection", "system"], condition=models.Q(is_live=True), name="one_live_model"
            ),
        ]

    def __str__(self) -> str:
        return f"Version {self.number}"


class Verdict(models.TextChoices):
    CORRECT = "correct"
    WRONG = "wrong"
    INEXACT = "inexact"
    UNSURE = "unsure"
    DISPUTED = "disputed"


IS_CORRECT: dict[str, bool] = {Verdict.CORRECT: True, Verdict.WRONG: False, Verdict.INEXACT: False}


class Fill(models.Model):
    """A query, slot and normalised value. It outlives runs: responses support it and judgments point to it."""

    class Status(models.TextChoices):
        CHOSEN = "chosen"
        UNSURE = "unsure", "Below the threshold"
        OUTVOTED = "outvoted"
        DUPLICATE = "duplicate"
        REJECTED = "rejected"
        UNSUPPORTED = "unsupported", "No evidence left"

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="fills", db_index=False)
    query = models.ForeignKey(Query, models.CASCADE, related_name="fills", db_index=False)
    slot = models.CharField(max_length=60)
    key = models.CharField(max_length=MAX_KEY_LENGTH)
    key_version = models.PositiveSmallIntegerField(default=0)
    value = models.TextField()
    first_run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="new_fills", db_index=False)
    by_hand = models.BooleanField(default=False)
    redundant = models.BooleanField(default=False)  # The reference KB already holds it.

    # Set by voting.
    status = models.CharField(max_length=12, choices=Status, default=Status.UNSUPPORTED)
    confidence = models.FloatField(default=0)
    best_response = models.ForeignKey(
        "Response", models.DO_NOTHING, null=True, related_name="+", db_index=False, db_constraint=False
    )
    response_count = models.PositiveIntegerField(default=0)
    pipelines = ArrayField(models.CharField(max_length=100), default=list)

    # Kept in step with the judgments.
    verdict = models.CharField(max_length=10, choices=Verdict, blank=True)
    rejected_evidence = models.JSONField(default=list, blank=True)  # [document pk, evidence start, evidence end]

    class Meta:
        # Rescoring rewrites every index of this table, so each one must earn its place.
        indexes = [
            models.Index(fields=["collection", "-confidence", "-id"], name="fills_ranked"),
            models.Index(fields=["collection", "slot", "-confidence", "-id"], name="fills_ranked_by_slot"),
            models.Index(fields=["collection", "verdict", "-confidence", "-id"], name="fills_ranked_by_verdict"),
        ]
        constraints = [models.UniqueConstraint(fields=["query", "slot", "key"], name="one_fill_a_value")]

    def __str__(self) -> str:
        return f"{self.query}, {self.slot_label}: {self.value}"

    @property
    def slot_label(self) -> str:
        return SLOTS[self.slot].label


# Fills are never deleted, but one that has neither evidence nor a verdict is not shown.
IS_CANDIDATE = ~models.Q(verdict="", status=Fill.Status.UNSUPPORTED)


class Response(models.Model):
    """One pipeline's proposal of a fill, with its evidence. Offsets count code points, end exclusive."""

    fill = models.ForeignKey(Fill, models.CASCADE, related_name="responses")
    # An index would slow rescoring, and a constraint without one would scan the table for each deleted document.
    document = models.ForeignKey(Document, models.CASCADE, related_name="+", db_index=False, db_constraint=False)
    value = models.TextField()
    value_start = models.PositiveIntegerField()
    value_end = models.PositiveIntegerField()
    entity_start = models.PositiveIntegerField()
    entity_end = models.PositiveIntegerField()
    evidence_start = models.PositiveIntegerField()
    evidence_end = models.PositiveIntegerField()
    evidence = models.TextField(default="")  # That span's text, so that lists never read documents.
    pipeline = models.CharField(max_length=100)
    imported = models.BooleanField(default=False)  # From someone else's extractor.
    score = models.FloatField(default=1)
    features = JSONTextField(default=dict)
    confidence = models.FloatField(default=0)

    def __str__(self) -> str:
        return f"{self.pipeline}: {self.value}"

    @property
    def value_span(self) -> Span:
        """Empty when an imported value is not in its document."""
        return Span(self.value_start, self.value_end)

    @property
    def entity_span(self) -> Span:
        return Span(self.entity_start, self.entity_end)

    @property
    def evidence_span(self) -> Span:
        return Span(self.evidence_start, self.evidence_end)


class ImportedResponse(models.Model):
    """A response from someone else's extractor, placed in its document. Runs give it features and a fill."""

    query = models.ForeignKey(Query, models.CASCADE, related_name="imported_responses")
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    pipeline = models.CharField(max_length=100)
    digest = models.CharField(max_length=64)
    response = models.JSONField()

    def __str__(self) -> str:
        return f"{self.pipeline}: {self.response['value']}"


class Learned(models.Model):
    """The patterns and weights that the learned pipelines took from a collection's known facts."""

    collection = models.OneToOneField(Collection, models.CASCADE, primary_key=True, related_name="+")
    data = models.JSONField()
    signature = models.CharField(max_length=64)
    fact_count = models.PositiveIntegerField()
    document_count = models.PositiveIntegerField()
    updated_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"Learned from {self.fact_count} facts"

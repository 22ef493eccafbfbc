"""A run, and the work that it has left."""

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.urls import reverse

from kbpweb.corpus.models import Collection
from kbpweb.queries.models import Query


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

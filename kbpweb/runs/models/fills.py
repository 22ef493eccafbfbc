"""Fills, and the responses that support them."""

from django.contrib.postgres.fields import ArrayField
from django.db import models

from extraction.records import Span
from extraction.slots import SLOTS
from kbpweb.corpus.models import Collection, Document
from kbpweb.queries.models import Query
from kbpweb.runs.models.fields import JSONTextField
from kbpweb.runs.models.runs import Run

MAX_KEY_LENGTH = 500
MANUAL = "manual"  # In place of a pipeline's name, on evidence that a reviewer selected. Runs leave it alone.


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

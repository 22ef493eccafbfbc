import uuid
from typing import Any, NoReturn

from django.conf import settings
from django.db import models
from django.utils import timezone

from kbpweb.corpus.models import Collection, Document
from kbpweb.runs.models import Fill, Verdict


class Queue(models.TextChoices):
    """Where a judgment was made."""

    RANKED = "ranked", "Highest confidence"
    UNCERTAIN = "uncertain", "Most uncertain"
    AUDIT = "audit", "Random audit"
    DOUBTED = "doubted", "Likely mislabelled"
    SECOND = "second", "Second opinion"
    DISPUTED = "disputed", "Disputes"
    HAND = "hand", "Added by hand"
    BULK = "bulk", "Bulk verdict"
    KEY = "key", "Imported key"
    API = "api", "API"


class Batch(models.Model):
    """Judgments that were made in one act and are undone as one: a bulk verdict or an imported key."""

    token = models.UUIDField(unique=True, default=uuid.uuid4)
    collection = models.ForeignKey(Collection, models.PROTECT, related_name="batches")
    reviewer = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    description = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "batches"

    def __str__(self) -> str:
        return self.description


class JudgmentQuerySet(models.QuerySet["Judgment"]):
    def standing(self) -> "JudgmentQuerySet":
        """Leave out undoings and what they undid."""
        return self.filter(undoes=None, undoing=None)

    def on_fills(self) -> "JudgmentQuerySet":
        return self.filter(document=None)

    def on_passage(self, place: tuple[Any, Any, Any]) -> "JudgmentQuerySet":
        document_id, start, end = place
        return self.filter(document=document_id, evidence_start=start, evidence_end=end)

    def update(self, **fields: Any) -> NoReturn:
        raise TypeError("Judgments are append-only.")

    def delete(self) -> NoReturn:
        raise TypeError("Judgments are append-only.")


class Judgment(models.Model):
    """One verdict on a fill or on one piece of its evidence, or the undoing of one. Rows are only ever added."""

    # Chosen by the sender, so that a verdict sent twice is stored once.
    token = models.UUIDField(unique=True, default=uuid.uuid4)
    collection = models.ForeignKey(Collection, models.PROTECT, related_name="judgments", db_index=False)
    fill = models.ForeignKey(Fill, models.PROTECT, related_name="judgments")
    reviewer = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="judgments")
    source = models.CharField(max_length=100, blank=True)  # Names an imported key, which has no reviewer.
    verdict = models.CharField(max_length=10, choices=Verdict, blank=True)  # Empty in an undoing.
    queue = models.CharField(max_length=10, choices=Queue)
    blind = models.BooleanField(default=True)  # Made without sight of an earlier verdict.
    confidence = models.FloatField(null=True)  # As shown. Null where it was hidden.
    probability = models.FloatField(null=True)  # Of being drawn, in an audit.

    # Evidence is named by its place, because responses do not outlive a run.
    document = models.ForeignKey(Document, models.PROTECT, null=True, related_name="+")
    evidence_start = models.PositiveIntegerField(null=True)
    evidence_end = models.PositiveIntegerField(null=True)

    corrects = models.OneToOneField("self", models.PROTECT, null=True, related_name="correction")  # An inexact one.
    undoes = models.OneToOneField("self", models.PROTECT, null=True, related_name="undoing")
    batch = models.ForeignKey(Batch, models.PROTECT, null=True, related_name="judgments")
    created_at = models.DateTimeField(default=timezone.now)

    objects = JudgmentQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["collection", "-id"], name="judgments_latest")]

    def __str__(self) -> str:
        return f"{self.author}: {self.verdict or 'undone'}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError("Judgments are append-only.")
        super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError("Judgments are append-only.")

    @property
    def author(self) -> str:
        return self.source or str(self.reviewer)

    @property
    def place(self) -> tuple[int | None, int | None, int | None]:
        return self.document_id, self.evidence_start, self.evidence_end


class Lease(models.Model):
    """Keeps other reviewers off a fill that one of them has on screen."""

    fill = models.ForeignKey(Fill, models.CASCADE, related_name="leases", db_index=False, db_constraint=False)
    # The fill's verdict when it was handed out. A lease outlasts the judgment, so that a list which was read just
    # before that judgment cannot hand the fill out again, and yet it does not hold up a second opinion.
    verdict = models.CharField(max_length=10, blank=True)
    reviewer = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_constraint=False)
    page = models.UUIDField()
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["fill", "verdict"], name="one_lease_a_fill")]

    def __str__(self) -> str:
        return f"Fill {self.fill_id} is with {self.reviewer}"


class Audit(models.Model):
    """A frozen ranking, and a random order in which to check it."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="audits")
    precision = models.FloatField(default=0.9)
    ranking = models.BinaryField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Audit {self.pk}"


class Draw(models.Model):
    """A fill drawn at random for an audit."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="draws")
    audit = models.ForeignKey(Audit, models.CASCADE, related_name="draws", db_index=False)
    fill = models.ForeignKey(Fill, models.CASCADE, related_name="draws")
    probability = models.FloatField()
    confidence = models.FloatField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["audit", "fill"], name="one_draw_a_fill")]

    def __str__(self) -> str:
        return f"Draw of fill {self.fill_id}"


class Doubt(models.Model):
    """A verdict that a model which never saw it disagrees with."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="doubts")
    fill = models.OneToOneField(Fill, models.CASCADE, related_name="doubt")
    verdict = models.CharField(max_length=10, choices=Verdict)
    score = models.FloatField()  # The out-of-fold probability that the fill is correct.
    weight = models.FloatField()  # How strongly that contradicts the verdict.

    def __str__(self) -> str:
        return f"Doubt about fill {self.fill_id}"


class Policy(models.Model):
    """How a collection's team reviews."""

    collection = models.OneToOneField(Collection, models.CASCADE, primary_key=True, related_name="review_policy")
    second_opinion_percent = models.PositiveSmallIntegerField(default=10)

    def __str__(self) -> str:
        return f"Second opinions on {self.second_opinion_percent}%"

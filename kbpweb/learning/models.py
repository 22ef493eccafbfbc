from django.conf import settings
from django.db import models

from kbpweb.corpus.models import Collection
from kbpweb.jobs.models import Job
from kbpweb.runs.models import ModelVersion


class Schedule(models.Model):
    """When a collection retrains by itself. Its row is locked to start a job, so that only one changes the model."""

    collection = models.OneToOneField(Collection, models.CASCADE, primary_key=True, related_name="schedule")
    retrain_after = models.PositiveIntegerField(default=100)  # New labels. Zero for never.
    counted_from = models.BigIntegerField(default=0)  # The last judgment before the latest retraining was asked for.
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")  # The latest to retrain or restore.

    def __str__(self) -> str:
        return f"Retrain after {self.retrain_after} labels"

    @property
    def busy(self) -> bool:
        return self.job is not None and not self.job.finished


class Retraining(models.Model):
    """How one version of the model was made, and how it compared with the model then live."""

    version = models.OneToOneField(ModelVersion, models.CASCADE, primary_key=True, related_name="retraining")
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="+")
    started_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    previous = models.ForeignKey(ModelVersion, models.CASCADE, null=True, related_name="+")  # Null for the shipped one.

    last_judgment = models.BigIntegerField()  # Judgments are append-only, so this names all that were used.
    verdicts = models.JSONField()  # See training_set.Verdicts.
    correct = models.PositiveIntegerField()
    wrong = models.PositiveIntegerField()
    entities = models.PositiveIntegerField()

    # On entities that neither model saw. Null with only one entity, where nothing can be held out.
    brier_before = models.FloatField(null=True)
    brier_after = models.FloatField(null=True)
    went_live = models.BooleanField()

    moved_features = models.JSONField(default=list)  # [feature, change in log-odds, labelled responses that have it]
    moved_fills = models.JSONField(default=list)  # [fill id, confidence before, confidence after]
    newly_chosen = models.PositiveIntegerField(default=0)
    no_longer_chosen = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"Retraining of {self.version}"


class Evaluation(models.Model):
    """Li and Grishman's experiments on a collection, against its judgments or a key."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="evaluations")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    key_name = models.TextField(blank=True)
    key = models.BinaryField(null=True)
    report = models.JSONField(null=True)  # See extraction.evaluation.experiments.
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Evaluation {self.pk}"

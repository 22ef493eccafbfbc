"""What a collection has learnt: confidence models and patterns."""

from django.db import models

from kbpweb.corpus.models import Collection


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

from contextlib import closing
from typing import Any

from django.db import connections, models


def execute_apart(statement: str, parameters: list[Any]) -> None:
    """Commit a statement on a connection of its own, whatever the usual one is in the middle of."""
    with closing(connections.create_connection("default")) as connection, connection.cursor() as cursor:
        cursor.execute(statement, parameters)


class Job(models.Model):
    """A piece of background work. The broker carries only its id, so losing the broker loses nothing."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    UNFINISHED = (State.QUEUED, State.RUNNING)

    kind = models.CharField(max_length=100)
    arguments = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    attempts = models.PositiveSmallIntegerField(default=0)
    worker = models.UUIDField(null=True, blank=True)  # That began the latest attempt.
    deadline = models.DateTimeField(null=True, blank=True)  # Of the latest attempt, if it has a time limit.
    progress = models.PositiveBigIntegerField(default=0)
    total = models.PositiveBigIntegerField(default=0)  # Zero while unknown.
    note = models.TextField(blank=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        indexes = [models.Index(fields=["id"], condition=models.Q(finished_at=None), name="unfinished_jobs")]

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"

    @property
    def finished(self) -> bool:
        return self.state not in self.UNFINISHED

    def report(self, progress: int, total: int = 0, note: str = "") -> None:
        """Publish progress at once, though the handler's transaction is still open."""
        self.progress, self.total, self.note = progress, total, note
        execute_apart(
            "UPDATE jobs_job SET progress = %s, total = %s, note = %s WHERE id = %s", [progress, total, note, self.pk]
        )

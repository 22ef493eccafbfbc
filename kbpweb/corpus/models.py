from django.conf import settings
from django.contrib.postgres.indexes import GinIndex
from django.contrib.postgres.search import SearchVectorField
from django.db import models
from django.urls import reverse

from extraction import records

MAX_ID_LENGTH = 500
# Unlike the number of characters, this is known without reading the text.
TEXT_BYTES = models.Func("text", function="octet_length", output_field=models.IntegerField())


def seconds_to_read(text_bytes: int) -> float:
    """Return the time after which reading is taken to be stuck. It takes about 5 s for each 100 kB."""
    return settings.READING_SECONDS * (1 + text_bytes / 100_000)


class Role(models.TextChoices):
    """Each role can do all that the ones above it can."""

    VIEWER = "viewer"
    REVIEWER = "reviewer"
    ADMIN = "admin"

    def covers(self, other: "Role") -> bool:
        return Role.values.index(self) >= Role.values.index(other)


class _NotDeleted(models.Manager["Collection"]):
    def get_queryset(self) -> models.QuerySet["Collection"]:
        return super().get_queryset().filter(is_deleted=False)


class Collection(models.Model):
    """A corpus with its queries. Counts, runs and models belong to one."""

    name = models.CharField(max_length=200)
    description = models.TextField(blank=True)
    system = models.CharField(max_length=100, default="default", editable=False)  # Of the latest run.
    ranking = models.PositiveIntegerField(default=0, editable=False)  # Goes up whenever confidences change.
    created_at = models.DateTimeField(auto_now_add=True)
    is_deleted = models.BooleanField(default=False, editable=False)  # While a job removes its rows.

    objects = _NotDeleted()
    with_deleted = models.Manager["Collection"]()

    role: Role  # Of the user who asked for it through `access.collection_for`.

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("runs:overview", args=[self.pk])

    def census(self) -> "Census":
        return Census.objects.filter(collection=self).first() or Census(collection=self)

    @property
    def can_review(self) -> bool:
        return self.role.covers(Role.REVIEWER)

    @property
    def can_admin(self) -> bool:
        return self.role.covers(Role.ADMIN)


class Census(models.Model):
    """A collection's current documents, counted as they change, because counting a million takes seconds.

    It is not part of the collection's own row, which a long import would then keep locked.
    """

    collection = models.OneToOneField(Collection, models.CASCADE, primary_key=True, related_name="+")
    documents = models.PositiveBigIntegerField(default=0)
    changed_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.documents:,} documents"


class Membership(models.Model):
    collection = models.ForeignKey(Collection, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["collection", "user"], name="one_role_a_member")]

    def __str__(self) -> str:
        return f"{self.user}: {self.role} of {self.collection}"


class Document(models.Model):
    """One version of a document. Its text never changes, so that offsets into it stay true."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="documents", db_index=False)
    external_id = models.CharField("id", max_length=MAX_ID_LENGTH)
    is_current = models.BooleanField(default=True)
    text = models.TextField()
    digest = models.CharField(max_length=64)
    title = models.TextField(blank=True)
    date = models.DateField(null=True, blank=True)
    url = models.TextField(blank=True)
    genre = models.CharField(max_length=20, blank=True)
    raw_offsets = models.JSONField(default=list, blank=True)  # See extraction.formats.offsets.
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [models.Index(fields=["collection", "external_id"], name="document_versions")]
        constraints = [
            models.UniqueConstraint(
                fields=["collection", "external_id"], condition=models.Q(is_current=True), name="one_current_version"
            )
        ]

    def __str__(self) -> str:
        return self.title or self.external_id

    def record(self) -> records.Document:
        return records.Document(self.external_id, self.text, self.title, self.date, self.url, self.genre)


class IndexRow(models.Model):
    """The terms of a current document, or of part of one that is too long for one tsvector."""

    # Rows are written and removed only with their document, and checking the key would slow imports.
    document = models.ForeignKey(Document, models.CASCADE, related_name="index_rows", db_constraint=False)
    terms = SearchVectorField()

    class Meta:
        indexes = [GinIndex(fields=["terms"], name="index_row_terms")]

    def __str__(self) -> str:
        return f"Terms of document {self.document_id}"


class Parse(models.Model):
    """The cached analysis of a document, or of one piece of a long one, by one version of the parser."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="parses")
    digest = models.CharField(max_length=64)  # Of the text. The same text elsewhere shares the parse.
    version = models.CharField(max_length=200)
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["digest", "version"], name="one_parse_a_version")]

    def __str__(self) -> str:
        return f"Parse of document {self.document_id} by {self.version}"


class Import(models.Model):
    """Files that were uploaded together, and the report on them. They wait in `parts`, since workers share no disk."""

    class State(models.TextChoices):
        WAITING = "waiting", "Importing"
        DONE = "done"
        FAILED = "failed"

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="imports")
    names = models.JSONField(default=list)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    added = models.PositiveIntegerField(default=0)
    updated = models.PositiveIntegerField(default=0)
    unchanged = models.PositiveIntegerField(default=0)
    problems = models.JSONField(default=list)  # One line for each file that could not be read in full.
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        others = len(self.names) - 1
        return f"{self.names[0]} and {others} more" if others else self.names[0]

    def get_absolute_url(self) -> str:
        return reverse("corpus:import", args=[self.collection_id, self.pk])


class ImportPart(models.Model):
    """A piece of an uploaded file, small enough to hold in memory."""

    upload = models.ForeignKey(Import, models.CASCADE, related_name="parts")
    file_number = models.PositiveIntegerField()
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"Part of file {self.file_number} of {self.upload}"


class Draft(models.Model):
    """An uploaded table, between its preview and its import."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="drafts")
    kind = models.CharField(max_length=20)
    name = models.CharField(max_length=255)
    data = models.BinaryField()
    options = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

import django.contrib.postgres.fields
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import kbpweb.runs.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("corpus", "0001_initial"),
        ("queries", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Combination",
            fields=[
                (
                    "query",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="queries.query",
                    ),
                ),
                ("signature", models.CharField(max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name="Learned",
            fields=[
                (
                    "collection",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="corpus.collection",
                    ),
                ),
                ("data", models.JSONField()),
                ("signature", models.CharField(max_length=64)),
                ("fact_count", models.PositiveIntegerField()),
                ("document_count", models.PositiveIntegerField()),
                ("updated_at", models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.CreateModel(
            name="Fill",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("slot", models.CharField(max_length=60)),
                ("key", models.CharField(max_length=500)),
                ("key_version", models.PositiveSmallIntegerField(default=0)),
                ("value", models.TextField()),
                ("by_hand", models.BooleanField(default=False)),
                ("redundant", models.BooleanField(default=False)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("chosen", "Chosen"),
                            ("unsure", "Below the threshold"),
                            ("outvoted", "Outvoted"),
                            ("duplicate", "Duplicate"),
                            ("rejected", "Rejected"),
                            ("unsupported", "No evidence left"),
                        ],
                        default="unsupported",
                        max_length=12,
                    ),
                ),
                ("confidence", models.FloatField(default=0)),
                ("response_count", models.PositiveIntegerField(default=0)),
                (
                    "pipelines",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=100), default=list, size=None
                    ),
                ),
                (
                    "verdict",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("correct", "Correct"),
                            ("wrong", "Wrong"),
                            ("inexact", "Inexact"),
                            ("unsure", "Unsure"),
                            ("disputed", "Disputed"),
                        ],
                        max_length=10,
                    ),
                ),
                ("rejected_evidence", models.JSONField(blank=True, default=list)),
                (
                    "collection",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="fills",
                        to="corpus.collection",
                    ),
                ),
                (
                    "query",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="fills",
                        to="queries.query",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ImportedResponse",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("pipeline", models.CharField(max_length=100)),
                ("digest", models.CharField(max_length=64)),
                ("response", models.JSONField()),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="corpus.document"
                    ),
                ),
                (
                    "query",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="imported_responses",
                        to="queries.query",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Response",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("value", models.TextField()),
                ("value_start", models.PositiveIntegerField()),
                ("value_end", models.PositiveIntegerField()),
                ("entity_start", models.PositiveIntegerField()),
                ("entity_end", models.PositiveIntegerField()),
                ("evidence_start", models.PositiveIntegerField()),
                ("evidence_end", models.PositiveIntegerField()),
                ("evidence", models.TextField(default="")),
                ("pipeline", models.CharField(max_length=100)),
                ("imported", models.BooleanField(default=False)),
                ("score", models.FloatField(default=1)),
                ("features", kbpweb.runs.models.JSONTextField(default=dict)),
                ("confidence", models.FloatField(default=0)),
                (
                    "document",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="corpus.document",
                    ),
                ),
                (
                    "fill",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="responses", to="runs.fill"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="fill",
            name="best_response",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="runs.response",
            ),
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("system", models.CharField(default="default", max_length=100)),
                (
                    "query_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(), blank=True, null=True, size=None
                    ),
                ),
                ("learns", models.BooleanField(default=False)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("learning", "Learning from known facts"),
                            ("retrieving", "Finding documents"),
                            ("reading", "Reading documents"),
                            ("scoring", "Scoring and voting"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="retrieving",
                        max_length=10,
                    ),
                ),
                ("error", models.TextField(blank=True)),
                ("documents_retrieved", models.PositiveIntegerField(default=0)),
                ("documents_to_read", models.PositiveIntegerField(default=0)),
                ("documents_read", models.PositiveIntegerField(default=0)),
                ("capped", models.JSONField(blank=True, default=list)),
                ("failures", models.JSONField(blank=True, default=list)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                (
                    "collection",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="runs", to="corpus.collection"
                    ),
                ),
                (
                    "started_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.AddField(
            model_name="fill",
            name="first_run",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="new_fills",
                to="runs.run",
            ),
        ),
        migrations.CreateModel(
            name="Batch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[("read-batch", "Read"), ("combine-batch", "Combine")],
                        default="read-batch",
                        max_length=20,
                    ),
                ),
                ("work", models.JSONField()),
                (
                    "state",
                    models.CharField(
                        choices=[("waiting", "Waiting"), ("queued", "Queued"), ("started", "Started")],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="batches",
                        to="runs.run",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ModelVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("system", models.CharField(max_length=100)),
                ("number", models.PositiveIntegerField()),
                ("weights", models.JSONField()),
                ("is_live", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "collection",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="model_versions",
                        to="corpus.collection",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("collection", "system", "number"), name="one_model_a_number"),
                    models.UniqueConstraint(
                        condition=models.Q(("is_live", True)), fields=("collection", "system"), name="one_live_model"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Reading",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("system", models.CharField(max_length=100)),
                ("signature", models.CharField(max_length=64)),
                ("responses", kbpweb.runs.models.JSONTextField(default=list)),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="corpus.document"
                    ),
                ),
                (
                    "query",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="readings",
                        to="queries.query",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("query", "system", "document"), name="one_reading_a_pair")
                ],
            },
        ),
        migrations.CreateModel(
            name="Pending",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("query_id", models.BigIntegerField()),
                ("size", models.PositiveBigIntegerField()),
                ("to_read", models.PositiveIntegerField()),
                ("read", models.PositiveIntegerField(default=0)),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pending",
                        to="runs.run",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("run", "query_id"), name="each_query_pending_once")],
            },
        ),
        migrations.AddIndex(
            model_name="fill",
            index=models.Index(fields=["collection", "-confidence", "-id"], name="fills_ranked"),
        ),
        migrations.AddIndex(
            model_name="fill",
            index=models.Index(fields=["collection", "slot", "-confidence", "-id"], name="fills_ranked_by_slot"),
        ),
        migrations.AddIndex(
            model_name="fill",
            index=models.Index(fields=["collection", "verdict", "-confidence", "-id"], name="fills_ranked_by_verdict"),
        ),
        migrations.AddConstraint(
            model_name="fill",
            constraint=models.UniqueConstraint(fields=("query", "slot", "key"), name="one_fill_a_value"),
        ),
        migrations.AddIndex(
            model_name="batch",
            index=models.Index(fields=["run", "state", "id"], name="batches_in_turn"),
        ),
    ]

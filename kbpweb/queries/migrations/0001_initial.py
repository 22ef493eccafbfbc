import django.contrib.postgres.fields
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("corpus", "0001_initial"),
        ("jobs", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Query",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("external_id", models.CharField(max_length=500, verbose_name="id")),
                ("name", models.CharField(max_length=300)),
                ("type", models.CharField(choices=[("PER", "Person"), ("ORG", "Organisation")], max_length=3)),
                (
                    "aliases",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=300), blank=True, default=list, size=None
                    ),
                ),
                ("source_id", models.CharField(blank=True, max_length=500, verbose_name="source document")),
                ("source_start", models.PositiveIntegerField(blank=True, null=True)),
                ("source_end", models.PositiveIntegerField(blank=True, null=True)),
                ("node_id", models.CharField(blank=True, max_length=500, verbose_name="id in the reference KB")),
                (
                    "ignore",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=60),
                        blank=True,
                        default=list,
                        size=None,
                        verbose_name="ignored slots",
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "collection",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="queries",
                        to="corpus.collection",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "queries",
            },
        ),
        migrations.CreateModel(
            name="Namesake",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="corpus.document"
                    ),
                ),
                (
                    "marked_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "query",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="namesakes",
                        to="queries.query",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ReferenceFact",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=300)),
                ("name_key", models.CharField(editable=False, max_length=300)),
                ("type", models.CharField(choices=[("PER", "Person"), ("ORG", "Organisation")], max_length=3)),
                ("node_id", models.CharField(blank=True, max_length=500, verbose_name="id in the reference KB")),
                ("slot", models.CharField(max_length=60)),
                ("value", models.TextField()),
                ("digest", models.CharField(editable=False, max_length=64)),
                (
                    "collection",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reference_facts",
                        to="corpus.collection",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Suggestions",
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
                ("sampled", models.PositiveIntegerField(default=0)),
                ("names", models.JSONField(default=list)),
                (
                    "job",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="jobs.job"
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="query",
            constraint=models.UniqueConstraint(fields=("collection", "external_id"), name="one_query_an_id"),
        ),
        migrations.AddConstraint(
            model_name="namesake",
            constraint=models.UniqueConstraint(fields=("query", "document"), name="one_namesake_note"),
        ),
        migrations.AddIndex(
            model_name="referencefact",
            index=models.Index(fields=["collection", "name_key"], name="facts_by_name"),
        ),
        migrations.AddIndex(
            model_name="referencefact",
            index=models.Index(fields=["collection", "node_id"], name="facts_by_node"),
        ),
        migrations.AddConstraint(
            model_name="referencefact",
            constraint=models.UniqueConstraint(fields=("collection", "digest"), name="each_fact_once"),
        ),
    ]

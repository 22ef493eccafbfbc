from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("runs", "0003_remove_batch_is_queued_batch_state"),
    ]

    operations = [
        migrations.AlterField(
            model_name="run",
            name="state",
            field=models.CharField(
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
    ]

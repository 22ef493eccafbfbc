from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("runs", "0002_learned_importedresponse"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="batch",
            name="is_queued",
        ),
        migrations.AddField(
            model_name="batch",
            name="state",
            field=models.CharField(
                choices=[("waiting", "Waiting"), ("queued", "Queued"), ("started", "Started")],
                default="waiting",
                max_length=10,
            ),
        ),
    ]

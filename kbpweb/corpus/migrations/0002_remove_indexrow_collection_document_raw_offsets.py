from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('corpus', '0001_initial'),
    ]

    operations = [
        migrations.RemoveField(
            model_name='indexrow',
            name='collection',
        ),
        migrations.AddField(
            model_name='document',
            name='raw_offsets',
            field=models.JSONField(blank=True, default=list),
        ),
    ]

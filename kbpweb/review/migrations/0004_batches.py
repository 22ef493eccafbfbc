from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("review", "0003_name_search_without_accents")]

    operations = [migrations.AlterModelOptions(name="batch", options={"verbose_name_plural": "batches"})]

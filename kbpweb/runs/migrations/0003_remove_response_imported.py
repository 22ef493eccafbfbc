from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("runs", "0002_room_for_rescoring")]

    operations = [migrations.RemoveField(model_name="response", name="imported")]

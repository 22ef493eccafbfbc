from django.urls import include, path

from kbpweb.learning.views import evaluation, stopping, versions

app_name = "learning"
_pages = [
    path("", versions.model, name="model"),
    path("retrain/", versions.retrain, name="retrain"),
    path("schedule/", versions.schedule, name="schedule"),
    path("restore/", versions.restore, name="restore_shipped"),
    path("versions/<int:number>/", versions.version, name="version"),
    path("versions/<int:number>/restore/", versions.restore, name="restore"),
    path("stopping/", stopping.stopping, name="stopping"),
    path("stopping/restart/", stopping.restart, name="restart_audit"),
    path("stopping/aim/", stopping.aim, name="aim"),
    path("evaluation/", evaluation.evaluation, name="evaluation"),
]
urlpatterns = [path("c/<int:collection_id>/model/", include(_pages))]

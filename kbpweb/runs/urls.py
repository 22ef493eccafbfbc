from django.urls import include, path

from kbpweb.runs.views import runs, sources

app_name = "runs"
_of_a_collection = [
    path("", runs.overview, name="overview"),
    path("runs/", runs.runs, name="list"),
    path("runs/<int:run_id>/", runs.run, name="run"),
    path("runs/<int:run_id>/cancel/", runs.cancel, name="cancel"),
    path("runs/<int:run_id>/retry/", runs.retry, name="retry"),
    path("runs/responses/", sources.import_claims, name="import_responses"),
    path("runs/responses/remove/", sources.remove_claims, name="remove_pipeline"),
    path("runs/reference/", sources.import_reference, name="import_facts"),
]
urlpatterns = [path("c/<int:collection_id>/", include(_of_a_collection))]

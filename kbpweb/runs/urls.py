from django.urls import include, path

from kbpweb.runs import source_views, views

app_name = "runs"
_of_a_collection = [
    path("", views.overview, name="overview"),
    path("runs/", views.runs, name="list"),
    path("runs/<int:run_id>/", views.run, name="run"),
    path("runs/<int:run_id>/cancel/", views.cancel, name="cancel"),
    path("runs/<int:run_id>/retry/", views.retry, name="retry"),
    path("runs/responses/", source_views.import_claims, name="import_responses"),
    path("runs/responses/remove/", source_views.remove_claims, name="remove_pipeline"),
    path("runs/reference/", source_views.import_reference, name="import_facts"),
]
urlpatterns = [path("c/<int:collection_id>/", include(_of_a_collection))]

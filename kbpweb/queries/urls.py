from django.urls import include, path

from kbpweb.queries import views

app_name = "queries"
_of_a_collection = [
    path("", views.queries, name="list"),
    path("add/", views.add_list, name="add"),
    path("suggestions/", views.suggestions, name="suggestions"),
    path("<int:query_id>/", views.edit, name="edit"),
    path("<int:query_id>/delete/", views.delete, name="delete"),
]
urlpatterns = [path("c/<int:collection_id>/queries/", include(_of_a_collection))]

from django.urls import include, path

from kbpweb.review.views import actions, bulk, documents, entities, history, keys, listing, team

app_name = "review"
pages = [
    path("", listing.review_list, name="list"),
    path("fills/<int:pk>/", listing.fill_details, name="details"),
    path("act/", actions.act, name="act"),
    path("hold/", actions.hold, name="hold"),
    path("bulk/", bulk.bulk, name="bulk"),
    path("bulk/<int:pk>/undo/", bulk.undo_bulk, name="undo_bulk"),
    path("entities/<int:pk>/", entities.entity, name="entity"),
    path("entities/<int:pk>/namesakes/<int:document_pk>/", documents.namesake, name="namesake"),
    path("documents/<int:pk>/", documents.document, name="document"),
    path("history/", history.history, name="history"),
    path("key/", keys.upload_key, name="import_key"),
    path("team/", team.team, name="team"),
]
urlpatterns = [path("c/<int:collection_id>/review/", include(pages))]

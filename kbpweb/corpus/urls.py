from django.urls import include, path

from kbpweb.corpus.views import collections, documents, members

app_name = "corpus"
_of_a_collection = [
    path("settings/", collections.edit, name="edit"),
    path("settings/delete/", collections.delete, name="delete"),
    path("documents/", documents.documents, name="documents"),
    path("documents/withdrawn/", documents.withdrawn_documents, name="withdrawn"),
    path("documents/<int:document_id>/withdraw/", documents.withdraw, name="withdraw"),
    path("documents/<int:document_id>/restore/", documents.restore, name="restore"),
    path("documents/imports/<int:import_id>/", documents.import_report, name="import"),
    path("members/", members.members, name="members"),
    path("members/new/", members.new_user, name="new_user"),
    path("members/<int:membership_id>/", members.change, name="change_member"),
]
urlpatterns = [
    path("", collections.collections, name="collections"),
    path("c/new/", collections.new, name="new"),
    path("c/<int:collection_id>/", include(_of_a_collection)),
]

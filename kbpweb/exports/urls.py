from django.urls import path

from kbpweb.exports import views

app_name = "exports"
urlpatterns = [
    path("c/<int:collection_id>/export/", views.export, name="export"),
    path("c/<int:collection_id>/export/download/", views.download, name="download"),
]

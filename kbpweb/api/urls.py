from django.urls import path

from kbpweb.api import views

app_name = "api"
urlpatterns = [
    path("api/", views.tokens, name="tokens"),
    path("api/tokens/<int:token_id>/revoke/", views.revoke, name="revoke"),
]

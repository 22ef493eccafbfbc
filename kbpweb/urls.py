from django.contrib import admin
from django.urls import include, path

from kbpweb.api import api
from kbpweb.health import health

handler500 = "kbpweb.outages.server_error"
urlpatterns = [
    path("", include("kbpweb.accounts.urls")),
    path("", include("kbpweb.corpus.urls")),
    path("", include("kbpweb.queries.urls")),
    path("", include("kbpweb.runs.urls")),
    path("", include("kbpweb.review.urls")),
    path("", include("kbpweb.learning.urls")),
    path("", include("kbpweb.exports.urls")),
    path("", include("kbpweb.api.urls")),
    path("api/v1/", api.urls()),
    path("admin/", admin.site.urls),
    path("health", health, name="health"),
]

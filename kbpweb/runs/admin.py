from typing import cast

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html

from extraction.errors import InputError
from kbpweb.accounts.models import User
from kbpweb.corpus.admin import CollectionFilter, ReadOnlyAdmin
from kbpweb.corpus.models import Collection
from kbpweb.queries.admin import QueryAdmin
from kbpweb.queries.models import Query
from kbpweb.runs.models import Fill, Run
from kbpweb.runs.starting import start_run

admin.site.unregister(Query)


@admin.register(Query)
class RunnableQueryAdmin(QueryAdmin):
    actions = ["run"]

    @admin.action(description="Run the selected queries", permissions=["change"])
    def run(self, request: HttpRequest, queries: QuerySet[Query]) -> None:
        for collection in Collection.objects.filter(pk__in=queries.values("collection")):
            query_ids = queries.filter(collection=collection).values_list("pk", flat=True)
            try:
                run = start_run(collection, cast(User, request.user), query_ids=query_ids)
                link = format_html('<a href="{}">{}</a> of {} has started.', run.get_absolute_url(), run, collection)
                self.message_user(request, link, messages.SUCCESS)
            except InputError as error:
                self.message_user(request, str(error), messages.ERROR)


@admin.register(Run)
class RunAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "collection", "system", "state", "documents_read", "created_at"]
    list_filter = [("collection", CollectionFilter), "state"]


@admin.register(Fill)
class FillAdmin(ReadOnlyAdmin):
    list_display = ["query", "slot", "value", "confidence", "status", "verdict", "redundant"]
    list_filter = [("collection", CollectionFilter), "status", "verdict", "redundant"]
    search_fields = ["query__name", "value", "slot"]
    ordering = ["-confidence", "-id"]
    list_select_related = ()  # Joins would be made for every fill, before the sort.

    def get_queryset(self, request: HttpRequest) -> QuerySet[Fill]:
        return super().get_queryset(request).prefetch_related("query")

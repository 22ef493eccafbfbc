from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from kbpweb.administration import CountsDeletions, IgnoresAccents
from kbpweb.corpus.access import collections_of
from kbpweb.corpus.deleting import delete_collection
from kbpweb.corpus.models import Collection, Document, Membership, Role


def administered(request: HttpRequest) -> QuerySet[Collection]:
    return collections_of(request.user).filter(role_name=Role.ADMIN)  # type: ignore[misc]


class CollectionFilter(admin.RelatedFieldListFilter):
    def field_choices(self, field: Any, request: HttpRequest, model_admin: Any) -> Any:
        return list(administered(request).values_list("pk", "name"))


class ScopedAdmin(CountsDeletions, IgnoresAccents):
    """Shows staff only the rows of collections in which they are admins."""

    collection_field = "collection"
    show_full_result_count = False

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        keys = administered(request).values("pk")
        return super().get_queryset(request).filter(**{f"{self.collection_field}__in": keys})

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "collection":
            kwargs["queryset"] = administered(request)
        return super().formfield_for_foreignkey(db_field, request, **kwargs)


class ReadOnlyAdmin(ScopedAdmin):
    """For rows that only the product's own functions keep consistent."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        # Deleting a query asks the admins of the rows that go with it.
        own_page = f"{self.opts.app_label}_{self.opts.model_name}_"
        page = request.resolver_match.url_name if request.resolver_match else None
        return not (page or own_page).startswith(own_page)


class MembershipInline(admin.TabularInline):
    model = Membership
    extra = 0
    autocomplete_fields = ["user"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Membership]:
        return super().get_queryset(request).select_related("user", "collection")


@admin.register(Collection)
class CollectionAdmin(ScopedAdmin):
    collection_field = "pk"
    list_display = ["name", "system", "created_at"]
    search_fields = ["name", "description"]
    inlines = [MembershipInline]

    def delete_model(self, request: HttpRequest, obj: Collection) -> None:
        delete_collection(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Collection]) -> None:
        for collection in queryset:
            delete_collection(collection)


@admin.register(Document)
class DocumentAdmin(ReadOnlyAdmin):
    list_display = ["external_id", "title", "date", "is_current", "collection"]
    list_filter = [("collection", CollectionFilter), "is_current"]
    search_fields = ["external_id", "title"]
    exclude = ["digest", "raw_offsets"]

"""What our admin pages do differently from Django's."""

from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.db import models
from django.db.models import Q, QuerySet
from django.db.models.deletion import get_candidate_relations_to_delete
from django.http import HttpRequest
from django.utils.text import smart_split, unescape_string_literal

from kbpweb.searching import holds


class CountsDeletions(admin.ModelAdmin):
    """Counts what a deletion takes with it. Django would load and list every fill, response and judgment."""

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        going = {self.model: len(objs)}
        protected = set()
        for on_delete, rows in _dependants(self.model.objects.filter(pk__in=[row.pk for row in objs])):
            if on_delete is models.PROTECT and rows.exists():
                protected.add(f"Its {rows.model._meta.verbose_name_plural}")
            elif on_delete is models.CASCADE and self.admin_site.is_registered(rows.model):
                going[rows.model] = max(rows.count(), going.get(rows.model, 0))  # It may be reached in two ways.
        counts = {model: count for model, count in going.items() if count}
        admins = map(self.admin_site.get_model_admin, counts)
        forbidden = {other.opts.verbose_name for other in admins if not other.has_delete_permission(request)}
        summary = {model._meta.verbose_name_plural: count for model, count in counts.items()}
        return list(map(str, objs)), summary, forbidden, sorted(protected)


def _dependants(rows: QuerySet[Any]) -> Iterator[tuple[Any, QuerySet[Any]]]:
    relations: Any = get_candidate_relations_to_delete(rows.model._meta)
    for relation in relations:
        related = relation.related_model._base_manager.filter(**{f"{relation.field.name}__in": rows})
        yield relation.on_delete, related
        if relation.on_delete is models.CASCADE:
            yield from _dependants(related)


class IgnoresAccents(admin.ModelAdmin):
    """Django's search, in which each word or quoted phrase must be in some field, but without accents."""

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Any], search_term: str) -> Any:
        for word in smart_split(search_term):
            text = unescape_string_literal(word) if word[0] in "\"'" and word[0] == word[-1] else word
            queryset = queryset.filter(Q(*(holds(field, text) for field in self.search_fields), _connector=Q.OR))
        return queryset, False

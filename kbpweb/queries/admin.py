from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.postgres.forms import SimpleArrayField
from django.http import HttpRequest

from extraction.formats.queries import default_query_id
from extraction.slots import SLOTS, Kind
from kbpweb.corpus.admin import CollectionFilter, ReadOnlyAdmin, ScopedAdmin
from kbpweb.queries.editing import clean_aliases
from kbpweb.queries.models import Query, ReferenceFact


class QueryAdminForm(forms.ModelForm):
    aliases = SimpleArrayField(
        forms.CharField(required=False),
        delimiter="\n",
        required=False,
        widget=forms.Textarea({"rows": 4}),
        help_text="One a line.",
    )
    ignore = forms.MultipleChoiceField(label="Ignored slots", choices=[(name, name) for name in SLOTS], required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if field := self.fields.get("external_id"):
            field.required, field.help_text = False, "Made from the name if left empty."

    def clean(self) -> None:
        data = self.cleaned_data
        data["aliases"] = clean_aliases(data.get("name", self.instance.name), data.get("aliases", []))
        if data.get("external_id") == "" and {"name", "type"} <= data.keys():
            data["external_id"] = default_query_id(data["name"], Kind(data["type"]))
        super().clean()


@admin.register(Query)
class QueryAdmin(ScopedAdmin):
    form = QueryAdminForm
    fields = ["collection", "name", "type", "external_id", "aliases", "source_id", "node_id", "ignore"]
    list_display = ["name", "type", "external_id", "collection", "created_at"]
    list_filter = [("collection", CollectionFilter), "type", "created_at"]
    search_fields = ["name", "external_id", "aliases"]
    ordering = ["name"]

    def get_readonly_fields(self, request: HttpRequest, obj: Query | None = None) -> list[str]:
        # These say whose fills and judgments they are.
        return ["collection", "name", "type", "external_id"] if obj else []


@admin.register(ReferenceFact)
class ReferenceFactAdmin(ReadOnlyAdmin):
    list_display = ["name", "slot", "value", "node_id", "collection"]
    list_filter = [("collection", CollectionFilter), "type", "slot"]
    search_fields = ["name", "value", "node_id"]

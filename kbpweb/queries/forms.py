from typing import Any

from django import forms

from extraction.formats.files import one_line
from extraction.formats.limits import MAX_NAME_LENGTH
from extraction.formats.queries import QUERY_SUFFIXES
from extraction.slots import slots_of
from kbpweb.corpus.previews import TableForm, file_input
from kbpweb.queries.editing import clean_aliases
from kbpweb.queries.models import EntityType, Query


class NameForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME_LENGTH)
    type = forms.ChoiceField(choices=EntityType.choices)

    def clean_name(self) -> str:
        if not any(map(str.isalnum, name := one_line(self.cleaned_data["name"]))):
            raise forms.ValidationError("A name needs a letter or a digit.")
        return name


class QueryListForm(TableForm):
    title = "Add queries"
    introduction = "Choose a file or paste names. Adding a list again changes nothing."

    file = forms.FileField(
        required=False,
        widget=file_input(QUERY_SUFFIXES),
        help_text="TAC query XML, or a CSV or Excel table with the columns name and type. id and aliases are optional.",
    )
    names = forms.CharField(
        label="Or names, one a line",
        required=False,
        widget=forms.Textarea({"rows": 8, "placeholder": "Ada Voss\nHalden Mills, organisation"}),
    )
    type = forms.ChoiceField(label="Type of a pasted name that gives none", choices=EntityType.choices, required=False)

    def clean(self) -> None:
        if not self.errors and bool(self.cleaned_data["file"]) == bool(self.cleaned_data["names"]):
            raise forms.ValidationError("Either choose a file or paste names.")


class QueryForm(forms.Form):
    aliases = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 4}),
        help_text="Other names that documents use, one a line. The next run looks for them too.",
    )
    ignore = forms.MultipleChoiceField(label="Slots not to fill", required=False, widget=forms.CheckboxSelectMultiple)

    def __init__(self, data: Any, query: Query) -> None:
        super().__init__(data, initial={"aliases": "\n".join(query.aliases), "ignore": query.ignore})
        self._query = query
        choices = [(slot.name, slot.label) for slot in slots_of(query.type)]
        self.fields["ignore"].choices = choices  # type: ignore[attr-defined]

    def clean_aliases(self) -> list[str]:
        return clean_aliases(self._query.name, self.cleaned_data["aliases"].splitlines())

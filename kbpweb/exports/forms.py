from typing import Any

from django import forms
from django.utils.html import format_html

from extraction.errors import InputError
from kbpweb.corpus.models import Collection
from kbpweb.exports.service import FORMATS, Export, Selection


class ExportForm(forms.Form):
    fills = forms.ChoiceField(choices=Selection, initial=Selection.CHOSEN, required=False, widget=forms.RadioSelect)
    format = forms.ChoiceField(
        choices=[
            (name, format_html('{} <span class="muted">{}</span>', format.label, format.description))
            for name, format in FORMATS.items()
        ],
        initial="csv",
        widget=forms.RadioSelect,
    )

    export: Export  # Once the form is valid.

    def __init__(self, collection: Collection, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._collection = collection

    def clean(self) -> None:
        if self.errors:
            return
        data = self.cleaned_data
        try:
            self.export = Export(self._collection, data["format"], data["fills"] or Selection.CHOSEN)
        except InputError as error:
            raise forms.ValidationError(f"{error.cause}.") from None

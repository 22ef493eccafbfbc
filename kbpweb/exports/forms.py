from typing import Any

from django import forms
from django.utils.html import format_html

from extraction.errors import InputError
from kbpweb.corpus.models import Collection
from kbpweb.exports.service import FORMATS, Export, Selection
from kbpweb.review.audit import aimed_precision


class ExportForm(forms.Form):
    fills = forms.ChoiceField(choices=Selection, initial=Selection.CHOSEN, required=False, widget=forms.RadioSelect)
    precision = forms.FloatField(
        label="Precision for the audit to accept at (%)", min_value=50, max_value=99.9, required=False
    )
    format = forms.ChoiceField(
        choices=[
            (name, format_html('{} <span class="muted small">· {}</span>', format.label, format.description))
            for name, format in FORMATS.items()
        ],
        initial="csv",
        widget=forms.RadioSelect,
    )

    export: Export  # Once the form is valid.

    def __init__(self, collection: Collection, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._collection = collection
        self.fields["precision"].initial = f"{100 * aimed_precision(collection):g}"

    def clean(self) -> None:
        if self.errors:
            return
        data = self.cleaned_data
        precision = data["precision"] / 100 if data["precision"] else None
        try:
            self.export = Export(self._collection, data["format"], data["fills"] or Selection.CHOSEN, precision)
        except InputError as error:
            raise forms.ValidationError(f"{error.cause}.") from None

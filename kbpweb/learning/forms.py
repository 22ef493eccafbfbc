from django import forms

from extraction.errors import InputError
from extraction.evaluation.keys import read_any_key
from extraction.formats.files import read_bytes
from kbpweb.learning.models import Schedule


class ScheduleForm(forms.ModelForm):
    retrain_after = forms.IntegerField(label="New labels", min_value=0, max_value=1_000_000)

    class Meta:
        model = Schedule
        fields = ["retrain_after"]


class PrecisionForm(forms.Form):
    precision = forms.FloatField(label="Precision (%)", min_value=50, max_value=99.9)

    def clean_precision(self) -> float:
        return self.cleaned_data["precision"] / 100


class EvaluationForm(forms.Form):
    key = forms.FileField(
        label="Key (optional)", required=False, help_text="A TAC key or a .jsonl key. Without one, verdicts are used."
    )

    def clean_key(self) -> tuple[str, bytes | None]:
        """The key's name and content, once it is known to be readable."""
        upload = self.cleaned_data["key"]
        if upload is None:
            return "", None
        try:
            read_any_key(upload.name, upload)
        except InputError as error:
            raise forms.ValidationError(str(error)) from error
        return upload.name, read_bytes(upload.name, upload)

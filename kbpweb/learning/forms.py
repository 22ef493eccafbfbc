from django import forms

from kbpweb.learning.models import Schedule


class ScheduleForm(forms.ModelForm):
    retrain_after = forms.IntegerField(label="New labels between retrainings", min_value=0, max_value=1_000_000)

    class Meta:
        model = Schedule
        fields = ["retrain_after"]


class PrecisionForm(forms.Form):
    precision = forms.FloatField(label="Precision wanted (%)", min_value=50, max_value=99.9)

    def clean_precision(self) -> float:
        return self.cleaned_data["precision"] / 100

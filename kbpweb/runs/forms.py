from django import forms

from extraction.formats.facts import FACT_SUFFIXES
from extraction.systems import SYSTEMS
from kbpweb.corpus.previews import TableForm, file_input


class RunForm(forms.Form):
    system = forms.ChoiceField(
        choices=lambda: [(system.name, f"{system.name}: {system.description}") for system in SYSTEMS.values()],
        required=False,
        help_text="Its fills replace those of the last system. Judgments are kept.",
    )
    learns = forms.BooleanField(
        label="First learn patterns from the confirmed fills and reference facts",
        required=False,
        help_text="Later runs keep what is learned. Every document is then read again, though not parsed again.",
    )


class ResponsesForm(TableForm):
    title = "Import responses"
    introduction = "Each response is checked against its document. The next run scores them and votes."

    file = forms.FileField(
        help_text="A TAC run of 2010 to 2014, or JSON Lines, CSV or Excel with query, slot, value and document_id. "
        "Offsets, a quote and a confidence are optional."
    )
    pipeline = forms.CharField(
        label="Name of the pipeline", help_text="Such as my-llm. The model learns how far to trust each name."
    )


class FactsForm(TableForm):
    title = "Import facts"
    introduction = "Fills that the reference knowledge base holds are marked as redundant."

    file = forms.FileField(
        widget=file_input(FACT_SUFFIXES),
        help_text="TAC knowledge base XML, or a CSV or Excel table with the columns name, slot and value.",
    )
    replace = forms.BooleanField(label="Replace the facts imported before", required=False)

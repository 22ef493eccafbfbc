from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from extraction.errors import InputError
from extraction.formats import limits
from extraction.formats.documents import DOCUMENT_SUFFIXES
from kbpweb.accounts.models import User
from kbpweb.corpus.models import Collection, Role


class CollectionForm(forms.ModelForm):
    class Meta:
        model = Collection
        fields = ["name", "description"]
        widgets = {"description": forms.Textarea({"rows": 3})}
        labels = {"description": "Description (optional)"}


class _FilesInput(forms.FileInput):
    allow_multiple_selected = True


class _FilesField(forms.FileField):
    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile]:
        files = [super(_FilesField, self).clean(file, initial) for file in data or [None]]
        try:
            for file in files:
                limits.check_size(file.name, file.size, limits.MAX_FILE_BYTES)
        except InputError as error:
            raise forms.ValidationError(str(error)) from None
        return files


class UploadForm(forms.Form):
    files = _FilesField(  # type: ignore[assignment]
        label="Add documents",
        allow_empty_file=True,
        widget=_FilesInput({"accept": ",".join(DOCUMENT_SUFFIXES)}),
        help_text="Text, Markdown, HTML, PDF, Word, JSON Lines, CSV or SGML. For a folder or many files, use a zip. "
        "A file with the name of an earlier one becomes its new version.",
    )


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=Role, initial=Role.REVIEWER)


class MemberForm(RoleForm):
    field_order = ["user", "role"]
    user = forms.ModelChoiceField(
        User.objects.filter(is_active=True),
        to_field_name="username",
        label="Username",
        widget=forms.TextInput({"autocapitalize": "none", "autocomplete": "off"}),
        error_messages={"invalid_choice": "Nobody has this username."},
    )

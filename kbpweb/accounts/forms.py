from typing import Any

from django.contrib.auth.forms import PasswordChangeForm, UserCreationForm

from kbpweb.accounts.models import User

# Django's own help is a list in HTML, and the validators' errors say the same when it matters.
_PASSWORD_HELP = "At least 8 characters, and hard to guess."


class NewUserForm(UserCreationForm):
    class Meta(UserCreationForm.Meta):
        model = User
        help_texts = {"username": ""}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].widget.attrs.pop("autofocus")
        self.fields["password1"].help_text = f"{_PASSWORD_HELP} They can change it once signed in."
        self.fields["password2"].help_text = ""


class PasswordForm(PasswordChangeForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["new_password1"].help_text = _PASSWORD_HELP
        self.fields["new_password2"].help_text = ""

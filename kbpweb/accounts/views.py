from django.contrib.auth.views import PasswordChangeView
from django.contrib.messages.views import SuccessMessageMixin

from kbpweb.accounts.forms import PasswordForm


class ChangePassword(SuccessMessageMixin, PasswordChangeView):
    form_class = PasswordForm
    template_name = "accounts/password.html"
    success_url = "/"
    success_message = "Your password is changed."

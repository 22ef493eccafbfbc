"""Random passwords for whoever can run commands on the installation."""

from axes.utils import reset as lift_lockouts
from django.utils.crypto import get_random_string

from kbpweb.accounts.models import User

FIRST_ADMIN = "admin"


def create_first_admin() -> str | None:
    """Create an administrator if there is none, and return their password."""
    if User.objects.filter(is_superuser=True).exists() or User.objects.filter(username=FIRST_ADMIN).exists():
        return None
    return reset_password(User(username=FIRST_ADMIN, is_staff=True, is_superuser=True))


def reset_password(user: User) -> str:
    password = get_random_string(20)
    user.set_password(password)
    user.is_active = True
    user.save()
    lift_lockouts(username=user.username)
    return password

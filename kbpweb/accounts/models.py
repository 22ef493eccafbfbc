from django.contrib.auth.models import AbstractUser


class User(AbstractUser):
    """Anyone who signs in. A superuser is an admin of every collection."""

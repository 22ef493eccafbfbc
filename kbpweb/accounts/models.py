from django.contrib.auth.models import AbstractUser


class User(AbstractUser):
    """Anyone who signs in. A superuser is an admin of every collection."""

    @property
    def reviewer_key(self) -> str:
        """Names the owner of verdicts that wait in a browser. An id alone could be another installation's user."""
        return f"{self.pk}-{int(self.date_joined.timestamp())}"

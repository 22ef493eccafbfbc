import click

from extraction.errors import InputError
from kbpweb import installation
from kbpweb.accounts.models import User
from kbpweb.passwords import FIRST_ADMIN, create_first_admin, reset_password


@click.command()
@click.argument("username", default=FIRST_ADMIN)
def command(username: str) -> None:
    """Give a user, by default admin, a new random password."""
    with installation.database():
        installation.migrate()
        user = User.objects.filter(username=username).first()
        password = reset_password(user) if user else create_first_admin() if username == FIRST_ADMIN else None
        if password is None:
            admins = ", ".join(User.objects.filter(is_superuser=True).values_list("username", flat=True))
            raise InputError(username, f"there is no such user (administrators: {admins or 'none'})")
    click.echo(f"Username: {username}\nPassword: {password}")

import pytest
from django.conf import settings
from django.urls import reverse

from tests.factories import PASSWORD, make_user

pytestmark = pytest.mark.django_db


def sign_in(client, password, username="ada", **data):
    return client.post(reverse("accounts:login"), {"username": username, "password": password, **data})


def test_signing_in_leads_to_the_page_asked_for_but_never_to_another_site(client):
    make_user("ada", PASSWORD)

    assert sign_in(client, PASSWORD, next="/c/new/").url == "/c/new/"
    assert sign_in(client, PASSWORD, next="https://elsewhere.example/").url == "/"


def test_signing_out_ends_the_session(client):
    client.force_login(make_user())

    client.post(reverse("accounts:logout"))

    assert client.get("/").url.startswith(reverse("accounts:login"))


def test_repeated_wrong_passwords_lock_out_that_name_only(client):
    make_user("ada", PASSWORD)
    make_user("bo", PASSWORD)
    for _ in range(settings.AXES_FAILURE_LIMIT):
        sign_in(client, "wrong")

    locked = sign_in(client, PASSWORD)

    assert locked.status_code == 429 and "Too many attempts" in locked.text
    assert sign_in(client, PASSWORD, "bo").status_code == 302


def test_changing_the_password_keeps_the_session(client):
    client.force_login(user := make_user("ada", PASSWORD))
    new = "a quite different phrase"
    data = {"old_password": PASSWORD, "new_password1": new, "new_password2": new}

    page = client.post(reverse("accounts:password"), data, follow=True)

    user.refresh_from_db()
    assert "Your password is changed" in page.text and page.context["user"] == user and user.check_password(new)

from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from kbpweb.accounts import views

app_name = "accounts"
urlpatterns = [
    path("sign-in/", LoginView.as_view(template_name="accounts/sign_in.html"), name="login"),
    path("sign-out/", LogoutView.as_view(next_page="accounts:login"), name="logout"),
    path("password/", views.ChangePassword.as_view(), name="password"),
]

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin

from kbpweb.accounts.models import User
from kbpweb.administration import CountsDeletions, IgnoresAccents


@admin.register(User)
class AccountAdmin(CountsDeletions, IgnoresAccents, UserAdmin):
    pass


admin.site.site_header = admin.site.site_title = "kbpweb"

"""The instructor's side, arranged by task: one competition, with a page for each step."""

from django.contrib import admin
from django.contrib.auth import admin as _registers_users_and_groups  # noqa: F401
from django.contrib.auth.models import Group

# Each of these adds its pages as it is imported.
from competition.admin import (  # noqa: F401
    checking,
    components,
    exports,
    finishing,
    judges,
    monitor,
    people,
    rankings,
    review,
    running,
    schedule,
    seating,
    students,
    studies,
    topics,
    watching,
)
from competition.admin.competitions import CompetitionAdmin
from competition.admin.signing_in import SignInForm
from competition.models import Competition

admin.site.site_header = admin.site.site_title = "Rankoff"
admin.site.login_form = SignInForm
admin.site.site_url = None
admin.site.enable_nav_sidebar = False
admin.site.register(Competition, CompetitionAdmin)
admin.site.unregister(Group)  # Roles belong to a competition.

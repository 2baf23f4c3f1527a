"""The instructor's side, arranged by task: one competition, with a page for each step."""

from django.contrib import admin
from django.contrib.auth.models import Group

# Each of these adds its pages as it is imported.
from competition.admin import (  # noqa: F401
    accounts,
    checking,
    components,
    exports,
    finishing,
    judges,
    log,
    monitor,
    rankings,
    review,
    running,
    schedule,
    seating,
    staff,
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

"""The instructor's side, arranged by task: one competition, with a page for each step."""

from django.contrib import admin

from competition.admin.competitions import CompetitionAdmin
from competition.models import Competition

admin.site.site_header = admin.site.site_title = "Rankoff"
admin.site.index_title = "Administration"
admin.site.site_url = None
admin.site.enable_nav_sidebar = False
admin.site.register(Competition, CompetitionAdmin)

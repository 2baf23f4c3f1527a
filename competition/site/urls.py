from django.contrib import admin
from django.urls import path

from competition.views import access, editor, pages

urlpatterns = [
    path("", access.front, name="front"),
    path("admin/", admin.site.urls),
    path("in/<str:token>/", access.sign_in, name="sign-in"),
    path("c/<slug:slug>/", pages.matches, name="matches"),
    path("c/<slug:slug>/sign-out/", access.sign_out, name="sign-out"),
    path("c/<slug:slug>/seat/<slug:code>/", editor.match, name="match"),
    path("c/<slug:slug>/seat/<slug:code>/standing/", editor.standing, name="standing"),
    path("c/<slug:slug>/seat/<slug:code>/results/", pages.results, name="results"),
    path("c/<slug:slug>/seat/<slug:code>/advance/", pages.advance, name="advance-demo"),
]

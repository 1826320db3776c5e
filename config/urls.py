"""The pages. The API's routes are in api_urls."""

from django.contrib import admin
from django.urls import path, re_path
from django.views.decorators.cache import never_cache

from accounts import pages
from accounts.admin import enrolling
from config import views
from config.openapi import ReferencePage
from games.contests import web as contests
from games.web import urls as web

urlpatterns = [
    *contests.urlpatterns,
    *web.urlpatterns,
    *pages.urlpatterns,
    path("admin/authenticator/", never_cache(enrolling.enroll), name="enroll"),
    path("admin/", admin.site.urls),
    re_path(r"^api/docs/?$", ReferencePage.as_view(), name="docs"),
    path(".well-known/<path:name>", views.well_known),
]

handler400 = views.bad_request
handler404 = views.not_found
handler500 = views.server_error

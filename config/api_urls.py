"""The API's routes. `routing.api_route` looks them up with or without a trailing slash."""

from accounts.api import urls as accounts
from accounts.notices import api as notices
from accounts.player_data import api as player_data
from common.api.routes import route
from config.openapi import AsyncApiView, OpenApiView
from games import home
from games.api import urls as games
from games.contests import api as contests

urlpatterns = [
    *games.urlpatterns,
    *home.urlpatterns,
    *accounts.urlpatterns,
    *contests.urlpatterns,
    *notices.urlpatterns,
    *player_data.urlpatterns,
    route("openapi.json", OpenApiView),
    route("asyncapi.json", AsyncApiView),
]

"""The API's routes. `door.api_route` looks them up with or without a trailing slash."""

from accounts.api import urls as accounts
from common.api.routes import route
from config.openapi import AsyncApiView, OpenApiView
from games.api import urls as games

urlpatterns = [
    *games.urlpatterns,
    *accounts.urlpatterns,
    route("openapi.json", OpenApiView),
    route("asyncapi.json", AsyncApiView),
]

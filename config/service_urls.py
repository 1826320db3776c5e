"""The routes for a studio's own server. They have a document of their own, so that apps' clients do not carry them."""

from common.api.routes import route
from config.openapi import ServiceOpenApiView
from games.studio.api import views

urlpatterns = [*views.urlpatterns, route("service/openapi.json", ServiceOpenApiView)]

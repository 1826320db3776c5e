"""A view that is written as DRF's own guide would have it behaves as that guide says."""

import re

import pytest
from django.core.cache import cache
from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404
from django.urls import clear_url_caches
from rest_framework import exceptions, generics, permissions, routers, serializers, throttling, viewsets
from rest_framework.decorators import api_view
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.api.base import PlayerView
from accounts.models import Player, RefusedWord, Report
from common.api.routes import route
from common.runtime import lanes
from config import api_urls
from config.routing import api_route
from tests.support.client import invalid, ok, refused

OPEN_TO_STRANGERS = {
    *(f"POST /auth/{way}" for way in ("guest", "register", "login", "oidc")),
    *(f"POST /auth/{mailed}" for mailed in ("email/confirm", "password-reset", "password-reset/confirm", "recover")),
    *(f"GET /matches/{{id}}{part}" for part in ("", "/events", "/record", "/hint", "/analysis", "/ratings")),
    *("GET /matches", "GET /invites/{code}", "GET /players/{id}", "GET /leaderboards/{board}", "GET /solve"),
    *("GET /daily", "GET /contests", "GET /contests/{id}", "GET /contests/{id}/standings"),
    *("GET /app", "GET /openapi.json", "GET /asyncapi.json"),
}


def test_every_route_refuses_a_stranger_unless_it_says_otherwise(api):
    document, let_in, documented = ok(api.get("/openapi.json")), set(), set()
    for pattern in api_urls.urlpatterns:
        for method in set(pattern.callback.cls().allowed_methods) - {"OPTIONS", "HEAD"}:
            call = f"{method} {pattern.name.removeprefix('/api/v1')}"
            if api.request(method, re.sub(r"{\w+}", "x", pattern.name)).status_code != 401:
                let_in.add(call)
            if {} in document["paths"].get(pattern.name, {}).get(method.lower(), {"security": [{}]})["security"]:
                documented.add(call)
    assert let_in == documented == OPEN_TO_STRANGERS


@pytest.fixture
def serve(monkeypatch):
    def serve(view):
        monkeypatch.setattr(api_urls, "urlpatterns", [route("new", view), *api_urls.urlpatterns])
        clear_url_caches()
        api_route.cache_clear()

    yield serve
    monkeypatch.undo()
    clear_url_caches()
    api_route.cache_clear()
    cache.clear()


@pytest.fixture(params=[APIView, PlayerView])
def view(request, serve):
    """Serve a view, of either base, whose GET is the function given."""
    return lambda get=lambda *_: Response({"hello": 1}), **more: serve(
        type("New", (request.param,), {"get": get} | more)
    )


def test_it_needs_a_token_by_default_and_renders_its_response(api, ana, view):
    view(lambda self, request: Response({"name": request.user.name, "is_player": isinstance(request.user, Player)}))
    refused(api.get("/new"), 401, "unauthenticated")
    assert ok(ana.get("/new", headers={"Accept": "text/html"})) == {"name": "Ana", "is_player": True}
    refused(ana.post("/new"), 405, "method_not_allowed")


def test_its_permissions_hold(api, ana, bia, view):
    view(permission_classes=[permissions.IsAdminUser])
    Player.objects.filter(id=bia.id).update(is_staff=True)
    refused(api.get("/new"), 401, "unauthenticated")
    refused(ana.get("/new"), 403, "forbidden")
    assert ok(bia.get("/new")) == {"hello": 1}


def test_its_throttles_hold(api, ana, bia, view):
    twice = type("Twice", (throttling.UserRateThrottle,), {"rate": "2/min"})
    view(throttle_classes=[twice], permission_classes=[permissions.AllowAny])
    for caller in (ana, bia, api):
        forged = [caller.get("/new", headers={"X-Forwarded-For": f"192.0.2.{n}"}) for n in range(3)]
        assert [response.status_code for response in forged] == [200, 200, 429]
    assert refused(forged[-1], 429, "rate_limited") and 0 < int(forged[-1].headers["Retry-After"]) <= 60


def test_a_request_that_changes_lanes_counts_once(ana, serve):
    class Slow(PlayerView):
        throttle_classes = [type("Twice", (throttling.UserRateThrottle,), {"rate": "2/min"})]

        def get(self, request):
            lanes.move_to(lanes.SLOW)
            return Response({})

    serve(Slow)
    assert [ana.get("/new").status_code for _ in range(3)] == [200, 200, 429]


def test_a_router_makes_routes_for_a_view_set(ana, serve, monkeypatch):
    class Words(viewsets.ViewSet):
        def retrieve(self, request, pk):
            return Response(pk)

    (router := routers.SimpleRouter()).register("api/v1/words", Words, "words")
    monkeypatch.setattr(api_urls, "urlpatterns", router.urls)
    clear_url_caches()
    api_route.cache_clear()
    assert ok(ana.get("/words/toad")) == ok(ana.get("/words/toad/")) == "toad"


class Teapot(exceptions.APIException):
    status_code, default_code = 418, "teapot"


def throw(error):
    raise error


@pytest.mark.parametrize(
    ("work", "status", "code", "detail"),
    [
        (lambda: get_object_or_404(Player, name="Nobody"), 404, "not_found", "nothing here"),
        (lambda: throw(PermissionDenied()), 403, "forbidden", "may not"),
        (lambda: throw(exceptions.PermissionDenied("Not 100% yours.")), 403, "forbidden", "Not 100% yours."),
        (lambda: throw(exceptions.NotFound()), 404, "not_found", "Not found."),
        (lambda: throw(exceptions.ValidationError("No.")), 400, "invalid", "body: No."),
        (lambda: throw(Teapot("Short and stout.")), 418, "teapot", "Short and stout."),
        (lambda: throw(Teapot({"why": "stout"})), 418, "teapot", '{"why":"stout"}'),
    ],
)
def test_its_exceptions_become_problems(ana, view, work, status, code, detail):
    view(lambda *_: work())
    assert detail in refused(ana.get("/new"), status, code)["detail"]


def test_a_generic_view_lists_validates_and_saves(ana, serve):
    class Word(serializers.ModelSerializer):
        class Meta:
            model, fields = RefusedWord, ["word"]

    serve(
        type("Words", (generics.ListCreateAPIView,), {"queryset": RefusedWord.objects.all(), "serializer_class": Word})
    )
    as_json = {"Content-Type": "application/json"}
    assert ok(ana.post("/new", content=iter([b'{"word":', b'"toad"}']), headers=as_json), 201) == {"word": "toad"}
    assert invalid(ana.post("/new", {"word": "toad"})) == {"word"}
    refused(ana.post("/new", content=b"{", headers=as_json), 400, "malformed")
    refused(ana.post("/new", data={"word": "frog"}), 415, "unsupported_media_type")
    assert ok(ana.get("/new")) == [{"word": "toad"}]


def test_a_function_may_be_a_view_and_store_its_user(api, ana, serve):
    @api_view(["POST"])
    def confess(request):
        return Response(Report.objects.create(player=request.user, reason="other").player_id, 201)

    serve(confess.cls)
    refused(api.post("/new"), 401, "unauthenticated")
    assert ok(ana.post("/new"), 201) == ana.id

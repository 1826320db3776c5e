"""What lets the web client be installed: its manifest, its service worker, and the page that the worker keeps."""

from pathlib import Path

from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.templatetags.static import static
from django.utils.translation import get_language, gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from common import branding
from common.content_policy import strict_policy

_NIGHT = "#1c1410"


@require_safe
@never_cache
def manifest(request: HttpRequest) -> HttpResponse:
    icons = [
        {"src": static(f"client/icons/{prefix}{size}.png"), "sizes": f"{size}x{size}", "type": "image/png"}
        | {"purpose": purpose}
        for prefix, purpose in (("", "any"), ("maskable-", "maskable"))
        for size in (192, 512)
    ]
    described = {
        "id": "/",
        "name": branding.game_name(),
        "lang": get_language(),
        "start_url": "/",
        "scope": "/",
        "display": "standalone",
        "background_color": _NIGHT,
        "theme_color": _NIGHT,
        "categories": ["games"],
        "icons": icons,
    }
    return JsonResponse(described, content_type="application/manifest+json")


@require_safe
@never_cache
@strict_policy
def worker(request: HttpRequest) -> HttpResponse:
    """A worker serves only the paths below its own, so it cannot be among the static files."""
    script = Path(str(finders.find("client/worker.js")))
    return HttpResponse(script.read_bytes(), content_type="text/javascript; charset=utf-8")


@require_safe
@never_cache
@strict_policy
def offline(request: HttpRequest) -> HttpResponse:
    page = {
        "view": {"heading": gettext("No connection")},
        "message": gettext("The game cannot reach its server. Your matches are kept there, and their clocks run on."),
    }
    return render(request, "games/offline.html", page)

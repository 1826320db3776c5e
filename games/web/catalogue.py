"""The translations, as a script for the web client."""

from functools import cache

from django.http import Http404, HttpRequest, HttpResponse
from django.utils import translation
from django.views.decorators.cache import cache_control
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import conditional_page, require_safe
from django.views.i18n import JavaScriptCatalog

from common.text import languages


@require_safe
@cache_control(no_cache=True)
@gzip_page
@conditional_page
def script(request: HttpRequest, language: str) -> HttpResponse:
    if language not in languages.tags():
        raise Http404
    return HttpResponse(_script_for(language), content_type="text/javascript; charset=utf-8")


@cache
def _script_for(language: str) -> bytes:
    with translation.override(language):
        return JavaScriptCatalog(domain="django").get(HttpRequest()).content

"""Choose the language of an answer."""

from functools import lru_cache

from django.conf import settings
from django.utils.translation.trans_real import parse_accept_lang_header


def preferred(accept_language: str) -> str:
    return asked_for(accept_language) or settings.LANGUAGE_CODE


@lru_cache(maxsize=256)
def asked_for(accept_language: str) -> str | None:
    """The first of our languages that an Accept-Language header asks for, by its main tag."""
    ours = {code.partition("-")[0]: code for code, _ in settings.LANGUAGES}
    for code, quality in parse_accept_lang_header(accept_language):
        if quality and (language := ours.get(code.partition("-")[0])):
            return language
    return None

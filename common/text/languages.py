"""Choose the language of an answer.

Django writes a language as a code, such as `pt-br`. The API and a player's row have its tag, `pt-BR`.
"""

from contextlib import suppress
from functools import lru_cache

from django.conf import settings
from django.utils import translation
from django.utils.translation.trans_real import parse_accept_lang_header


def tag_of(code: str) -> str:
    return translation.to_locale(code).replace("_", "-")


def choices() -> list[tuple[str, str]]:
    """Each language's tag, and its own name for itself."""
    return [(tag_of(code), name) for code, name in settings.LANGUAGES]


def tags() -> list[str]:
    return [tag for tag, _ in choices()]


def active() -> str:
    """As a tag."""
    return tag_of(translation.get_language() or settings.LANGUAGE_CODE)


def preferred(accept_language: str) -> str:
    return asked_for(accept_language) or settings.LANGUAGE_CODE


@lru_cache(maxsize=256)
def asked_for(accept_language: str) -> str | None:
    """The code of the first of our languages that an Accept-Language header asks for, or of a close relative."""
    for code, quality in parse_accept_lang_header(accept_language):
        with suppress(LookupError):
            if quality:
                return translation.get_supported_language_variant(code)
    return None

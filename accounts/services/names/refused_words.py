"""The staff's list of refused words. Spellings that count as the same word have one entry."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Aggregate, Q, QuerySet, TextField
from django.utils.translation import gettext_noop

from accounts.models import RefusedWord
from common.db import locks
from common.errors import Invalid
from common.text.folding import plain_words

MOST = 10_000


class Keys(NamedTuple):
    anywhere: frozenset[str]
    whole: frozenset[str]


@lru_cache(maxsize=2 * MOST)
def key(word: str) -> str:
    """What a name is searched for."""
    return "".join(plain_words(word))


def keys() -> Keys:
    """The list as it is now. It comes as two texts, which are taken apart only when they have changed."""
    lists = {"anywhere": _Lines("word", filter=Q(whole_word=False)), "whole": _Lines("word", filter=Q(whole_word=True))}
    return _keys_in(**RefusedWord.objects.aggregate(**lists))


@transaction.atomic
def add(words: Iterable[str], whole_word: bool) -> tuple[list[RefusedWord], int]:
    """The new entries, and how many of the words had one already. Those stay as they are."""
    locks.for_transaction("refused words")
    known, given = _entries(), dict[str, str]()
    for word in words:
        given.setdefault(key(word), word)
    new = [RefusedWord(word=word, whole_word=whole_word) for its_key, word in given.items() if its_key not in known]
    if new and len(known) + len(new) > MOST:
        raise Invalid({"word": [gettext_noop("The list holds at most 10,000 words, and these would not fit.")]})
    return RefusedWord.objects.bulk_create(new), len(given) - len(new)


def same_as(word: str) -> QuerySet[RefusedWord]:
    return RefusedWord.objects.filter(id__in=filter(None, [_entries().get(key(word))]))


def _entries() -> dict[str, int]:
    """Each entry's id, by its key."""
    return {key(word): number for number, word in RefusedWord.objects.values_list("id", "word")}


@lru_cache(maxsize=1)
def _keys_in(anywhere: str | None, whole: str | None) -> Keys:
    return Keys(*(frozenset(map(key, (lines or "").split("\n"))) - {""} for lines in (anywhere, whole)))


class _Lines(Aggregate):
    function = "string_agg"
    template = "%(function)s(%(expressions)s, '\n')"
    output_field = TextField()

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        return self.as_sql(compiler, connection, function="group_concat", **extra)

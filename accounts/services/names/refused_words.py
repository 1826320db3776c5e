"""The staff's list of refused words. Spellings that count as the same word have one entry."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Aggregate, Q, QuerySet, TextField
from django.utils.translation import gettext_noop

from accounts.models import RefusedWord
from accounts.services.names import disguises
from common.db import locks
from common.errors import Invalid
from common.text.folding import plain_words

MOST = 10_000


class Keys(NamedTuple):
    anywhere: frozenset[str]
    # These also with the spaces that they were given with.
    whole: frozenset[str]
    longest: int

    @classmethod
    def of(cls, parts: list[str], wholes: list[str]) -> "Keys":
        longest = max(map(len, map(key, parts + wholes)), default=0)
        return cls(frozenset(map(key, parts)), frozenset([*map(key, wholes), *map(_spaced, wholes)]), longest)

    def is_in(self, name: str) -> bool:
        readings = disguises.readings(name) if self.longest else set()
        searched = {word for reading in readings if reading.looks_inside for word in reading.words}
        runs = {run for reading in readings for run in self._runs(reading.words)}
        return any(map(self._is_refused, runs)) or not self.anywhere.isdisjoint(self._pieces(searched))

    def _runs(self, words: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
        """Whole words joined up catch "b.a.d", without finding a word that two innocent ones happen to span."""
        for start in range(len(words)):
            for end, length in enumerate(accumulate(map(len, words[start:])), start + 1):
                if length > self.longest:
                    break
                yield words[start:end]

    def _pieces(self, words: set[str]) -> Iterator[str]:
        return (word[at : at + n] for word in words for at in range(len(word)) for n in range(1, self.longest + 1))

    def _is_refused(self, run: tuple[str, ...]) -> bool:
        """A name and its initials, such as "Ana L.", do not make a whole word."""
        names = [word for word in run if len(word) > 1]
        has_initials = len(names) == 1 and len(names[0]) > 2
        return "".join(run) in self.anywhere or (" " if has_initials else "").join(run) in self.whole


def key(word: str) -> str:
    """What a name is searched for."""
    return _spaced(word).replace(" ", "")


@lru_cache(maxsize=2 * MOST)
def _spaced(word: str) -> str:
    """Its symbols are read as in a name, or the entry "$hit" would refuse "White"."""
    return " ".join(plain_words(disguises.read_symbols(word)))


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
    return Keys.of((anywhere or "").split("\n"), (whole or "").split("\n"))


class _Lines(Aggregate):
    function = "string_agg"
    template = "%(function)s(%(expressions)s, '\n')"
    output_field = TextField()

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        return self.as_sql(compiler, connection, function="group_concat", **extra)

"""Find text by its words, in any order and without accents. The database needs no extension for it."""

from django.db.models import Q, QuerySet

from common.text.lookalikes import unaccented

# What a term has beyond these is left out, so it finds more and never less.
MOST_WORDS = 8
LONGEST_WORD = 254
MOST_SCANNED_MATCHES = 10_000


def in_key(term: str, column: str) -> Q:
    """The rows that hold every word, in a column that stores `unaccented` text."""
    return _with_each_word(term, f"{column}__contains")


def in_text(term: str, rows: QuerySet, column: str) -> Q:
    """The same in a column of text as it was typed. Only the values that are not ASCII have to be read."""
    words, others = _words(term), rows.filter(**{f"{column}__regex": "[^ -~]"}).values_list("pk", column)
    found = [key for key, text in others if all(word in unaccented(text) for word in words)] if words else []
    return _with_each_word(term, f"{column}__icontains") | Q(pk__in=found[:MOST_SCANNED_MATCHES])


def _with_each_word(term: str, lookup: str) -> Q:
    words = _words(term)
    return Q(*((lookup, word) for word in words)) if words else Q(pk__in=[])


def _words(term: str) -> list[str]:
    """Without the @ that apps put before a username."""
    words = unaccented(term).replace(",", " ").split()[:MOST_WORDS]
    return [(word.removeprefix("@") or word)[:LONGEST_WORD] for word in words]

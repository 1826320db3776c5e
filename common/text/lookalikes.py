"""Names that are the same to a reader, from Unicode's table of confusable characters (UTS #39)."""

import unicodedata
from functools import cache

import regex
from confusable_homoglyphs.utils import load

from common.text.folding import fold, plain_letter, without_invisible

# What only some languages' capitals add or drop: the dot of a Turkish or Lithuanian i, and Greek accents. And the
# stroke that stretches an Arabic word.
_OPTIONAL_MARKS = regex.compile(r"(?<=\p{Soft_Dotted}\p{M}*)\u0307|(?<=\p{Greek}\p{M}*)\p{Mn}|\N{ARABIC TATWEEL}")
# A phone turns two hyphens into one dash, and a straight quote into its language's own.
_DASHES = regex.compile(r"\p{Dash}+")
_QUOTES = regex.compile(r"[\p{Quotation_Mark}\N{GRAVE ACCENT}\N{ACUTE ACCENT}]+")
_ACCENTS = regex.compile(r"\p{Mn}")
_OTHER_LETTERS = regex.compile(r"[^\P{L}a-z]")


def spelling(name: str) -> str:
    """One key for a name, whichever keyboard typed it and in whichever language's capitals.

    ASCII letters and digits stand for themselves, so "amie" is not "arnie".
    """
    letters = _OPTIONAL_MARKS.sub("", _plain(fold(_plain(name))))
    typed = (str(unicodedata.decimal(character, character)) for character in letters)
    return _plain("".join(c if c.isascii() else _prototypes().get(c, c) for c in typed).casefold())


def look(name: str) -> str:
    """One key for all that are drawn alike as they are written: UTS #39's skeleton, without its case."""
    return _plain("".join(_prototypes().get(character, character) for character in _plain(name)).casefold())


def unaccented(text: str) -> str:
    """As someone who has only heard it would type it: "Søren D'Ávila" is "soren d'avila"."""
    letters = _ACCENTS.sub("", _plain(fold(text)))
    return _OTHER_LETTERS.sub(lambda letter: plain_letter(letter[0]), letters)


def _plain(text: str) -> str:
    """Taken apart into letters and marks, with one kind of quote, dash and space."""
    punctuated = _QUOTES.sub("'", _DASHES.sub("-", without_invisible(text)))
    return " ".join(unicodedata.normalize("NFKD", punctuated).split())


@cache
def _prototypes() -> dict[str, str]:
    """The library lists each of Unicode's pairs both ways round. The prototype is the one that all the others name."""
    table = {_bare(text): [_bare(other["c"]) for other in others] for text, others in load("confusables.json").items()}

    def weight(text: str) -> tuple[int, int, int]:
        return len(table.get(text, ())), len(text), -ord(text[0])

    pairs = ((text, others[0]) for text, others in table.items() if len(text) == len(others) == 1 and others[0])
    return {text: other for text, other in pairs if weight(other) > weight(text)}


def _bare(text: str) -> str:
    """The table wraps right-to-left characters in marks of direction."""
    return text.replace("\u200e", "")

"""Users' text: how it is compared, and which of it may be shown. `lookalikes` compares it more loosely."""

import unicodedata
from functools import lru_cache

import regex

# `fold` makes stored keys, so these two never change.
_FILLERS = frozenset("\u115f\u1160\u2800\u3164\uffa0")
_SELECTORS = frozenset(map(chr, [0x34F, *range(0xFE00, 0xFE10)]))
# Unicode's default ignorables, and the few symbols and letters that it defines as blanks.
_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cf}\u2800\U0001d159\U00013441\U00013442]")
# Pictographic code points are set aside ahead of time, so they include emoji that are newer than these tables.
_VISIBLE = regex.compile(r"[\p{L}\p{N}\p{P}\p{S}\p{Extended_Pictographic}]")
_LINE_CHANGING = regex.compile(r"[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]")
# Unicode takes é apart, but not ø, ł or æ. Their names say what they are made from.
_LATIN = regex.compile(r"LATIN (?:(?:SMALL|CAPITAL|LETTER|LIGATURE|DOTLESS|OPEN) )+([A-Z]|AE|OE|ETH|THORN)(?: WITH|$)")
_SPELLED_OUT = {"ETH": "D", "THORN": "TH"}


def fold(text: str) -> str:
    """One spelling for all that differ only in case, Unicode form, surrounding spaces or invisible characters."""
    seen = "".join(c for c in text if unicodedata.category(c) != "Cf" and c not in _FILLERS and c not in _SELECTORS)
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", seen).casefold()).strip()


def without_invisible(text: str) -> str:
    return _INVISIBLE.sub("", text)


def is_one_visible_line(text: str) -> bool:
    """Whether the text shows something, and cannot break or reorder the line that it is put in."""
    return not _LINE_CHANGING.search(text) and _VISIBLE.search(without_invisible(text)) is not None


def plain_words(text: str) -> list[str]:
    """The text's words and emoji, folded, and without accents or invisible characters."""
    kept = []
    for character in unicodedata.normalize("NFKD", fold(without_invisible(text))):
        category = unicodedata.category(character)
        if category[0] == "L":
            kept.append(plain_letter(character))
        elif category != "Mn":
            kept.append(character if category[0] in "MN" else f" {character} " if category == "So" else " ")
    return "".join(kept).split()


@lru_cache(maxsize=4096)
def plain_letter(character: str) -> str:
    """What is typed for a Latin letter on a keyboard that lacks it. Any other character stands for itself."""
    named = _LATIN.search(unicodedata.name(character, ""))
    return _SPELLED_OUT.get(named[1], named[1]).lower() if named else character


def password_forms(password: str) -> list[str]:
    """First the form to store, as RFC 8265 maps it. Then others in which a database of format 1 may hold it."""
    standard = unicodedata.normalize("NFC", regex.sub(r"\p{Zs}", " ", password))
    return [*dict.fromkeys([standard, password, unicodedata.normalize("NFD", standard)])]

"""Codes that people read aloud and type: invites and friend codes."""

import secrets

import regex

from common.text.folding import fold, without_invisible

# No 0, 1, I, L, O or U, which are mistaken for one another.
ALPHABET = "23456789ABCDEFGHJKMNPQRSTVWXYZ"


def new_code(length: int) -> str:
    # One draw, since each asks the kernel and lets another thread run.
    number, base = secrets.randbelow(len(ALPHABET) ** length), len(ALPHABET)
    return "".join(ALPHABET[number // base**place % base] for place in range(length))


def grouped(code: str) -> str:
    """A friend code as people see it."""
    return f"{code[:4]}-{code[4:]}"


def plain(typed: str) -> str:
    """A code without the spaces, dashes of any kind and case that people type it with."""
    return regex.sub(r"[\s\p{Dash}]", "", fold(without_invisible(typed)).upper())

"""Names that pass for the staff, the bot or a deleted player, in English or Portuguese.

These are no rows of the staff's list, which could not tell "Hops" from "Bishops" or "Ana Hops", and from which a slip
could remove them.
"""

import re
from collections.abc import Iterator
from functools import cache

from django.conf import settings

from common.text import lookalikes
from common.text.folding import plain_letter, plain_words, without_invisible

# No honest name has these even inside a word.
_UNMISTAKABLE = """
    administrator administrador moderator moderador suporte deletedplayer deleteduser deletedaccount
    jogadorexcluido jogadoraexcluida usuarioexcluido contaexcluida
    jogadorapagado jogadorremovido jogadordeletado contaapagada
"""
# Nor these as a word. "Padmini" and "Supporter" have them inside one.
_TITLES = """
    admin admins administration administracao administradora moderadora moderation moderacao support superuser
    superusuario sysadmin superadmin helpdesk atendimento
"""
# These are also surnames, initials and everyday words, so they pose only with nothing but `_TRIMMINGS` beside them.
_ROLES = """
    hops staff adm equipe official oficial system sistema deleted excluido shutthebox fecheacaixa modteam
    customerservice
"""
_TRIMMINGS = """
    the of de do da team mod bot robo real super game jogo site app server servidor head chief tech tecnico
    customer cliente aocliente easy normal expert facil especialista x
"""
# Everyday phrases, in which such a word claims nothing.
_JOBS = "sergeant sgt sargento corporal captain officer nurse writer reporter engineer of"
_KINDS_OF_SUPPORT = "life moral emotional child air"
_AFTER_SUPPORT = "main act group class vector"
_CONTESTS = "contest tournament cup competicao torneio copa"

_DRAWN_ALIKE = {
    "a": "[a4]",
    "e": "[e3]",
    "i": "[il1]",
    "l": "[il1]",
    "m": "(?:m|rn)",
    "o": "[o0]",
    "s": "[s5]",
    "t": "[t7]",
}
_SYMBOLS = str.maketrans("@$!|€", "asiie")
_WORD_IN_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
# What sets a tag apart, as in "Ana [Staff]" or "Ana - Equipe".
_TAG_EDGE = re.compile(r"[][(){}<>|:【】]|\s[-\N{EN DASH}—/]\s")


def _any_of(words: str, gap: str = " ?") -> str:
    """A pattern for any of the words, with the digits that stand in for letters, and a `gap` between the letters."""
    return "(?:" + "|".join(gap.join(_DRAWN_ALIKE.get(c, c) for c in word) for word in words.split()) + ")"


def _nothing_but(roles: str, trimmings: str) -> re.Pattern[str]:
    role, trimming = _any_of(roles), rf"{_any_of(trimmings)}|[\W\d]"
    return re.compile(f"(?:[ao] )?(?:{trimming})*{role}(?:{role}|{trimming})*")


_EVERY_ROLE = f"{_UNMISTAKABLE} {_TITLES} {_ROLES}"
_ONLY_A_ROLE = _nothing_but(_EVERY_ROLE, _TRIMMINGS)
_ONLY_OUR_CONTEST = _nothing_but("admin moderator moderador staff official oficial", f"{_TRIMMINGS} {_CONTESTS} equipe")
_EVERYDAY = re.compile(
    rf"(?<![a-z])(?:staff {_any_of(_JOBS)}|{_any_of(_KINDS_OF_SUPPORT)} support|support {_any_of(_AFTER_SUPPORT)}"
    rf"|{_any_of('inmoderation commoderacao semmoderacao')})(?![a-z])"
)
_HAS_A_TITLE = re.compile(
    rf"{_any_of(_UNMISTAKABLE, gap='')}"
    rf"|(?<![a-z]){_any_of(f'{_UNMISTAKABLE} {_TITLES}')}(?![a-z])"
    rf"|(?<![a-z]){_any_of('admin', gap='')}"
    rf"|^{_any_of('staff adm', gap='')}(?![a-z])"
)


def as_a_person(name: str) -> bool:
    parts = {name, *_TAG_EDGE.split(name)}
    return any(_HAS_A_TITLE.search(_EVERYDAY.sub("", reading)) for reading in _readings(name)) or any(
        _is_only_a_role(reading) for part in parts for reading in _readings(part)
    )


def as_our_contest(name: str) -> bool:
    """A player's "Official Tournament" poses. "Beat Hops" and "Support team's Friday" do not."""
    return any(_is_only_a_role(way) or _ONLY_OUR_CONTEST.fullmatch(way) for way in _readings(name))


def _is_only_a_role(reading: str) -> bool:
    own_names = filter(None, [settings.GAME_NAME, settings.BOT_NAME])
    return any(pattern.fullmatch(reading) for pattern in (_ONLY_A_ROLE, *map(_nothing_but_the_name, own_names)))


@cache
def _nothing_but_the_name(name: str) -> re.Pattern[str]:
    """For the studio's name of its game or its bot. One with no letter or digit matches nothing."""
    spellings = " ".join(reading.replace(" ", "") for reading in _readings(name))
    beside = rf"(?:{_any_of(_TRIMMINGS)}|{_any_of(_EVERY_ROLE)}|[\W\d])*"
    return re.compile(f"(?:[ao] )?{beside}{_any_of(spellings)}{beside}" if spellings.strip() else "(?!)")


def _readings(name: str) -> Iterator[str]:
    """Plain words with a space between, for each way in which the name may be read."""
    seen = "".join(c if c.isascii() else plain_letter(c) for c in without_invisible(name))
    for text in {seen, seen.translate(_SYMBOLS), _WORD_IN_CAMEL_CASE.sub(" ", seen)}:
        for way in {text, lookalikes.spelling(text), lookalikes.look(text)}:
            yield " ".join(plain_words(way))

"""Spellcasting as fifth edition prints it: lists by slot or by day, and entries that cast a spell or two."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from hitmath.model.words import SAVE_SPELLINGS
from hitmath.text.printed.usage import counted
from hitmath.text.printed.wording import pattern, plain_lines, split_outside

AT_WILL, TWICE = "at will", "twice"
_TH = r"(?:st|nd|rd|th)"
_HEADING = pattern(rf"""
    (?:-~)? \b(?: (?P<cantrips>cantrips?)(?:~\((?:at~will|\d+{_TH}~level)\))? | at[~-]will
        | (?P<uses>\d{{1,2}})e?~?/~?(?:day|(?:short~or~long~|short~|long~)?rest)(?:~each)?
        | (?:level~|\d{_TH}?~?-~?)?(?P<level>[1-9]){_TH}?(?:[~-]level)?
          ~?\((?:(?P<slots>\d{{1,2}})~(?P<pact>\d{_TH}[~-]level~)?(?:spell~)?slots?|at~will)\)
    )~?:""")
_LIST_END = re.compile(r"(?<!,)\n(?=.)|\.(?![^()]{0,200}\))| (?=(?:The|It|He|She) [a-z]+ [a-z])")
_ASIDE = r"\([^()]{0,200}\)"
_SPELL = pattern(rf"(?:or~|and~)?(?:the~)?(?P<name>[a-z][a-z'/~-]{{1,40}}?)(?:~spell)?~?(?P<aside>{_ASIDE})?")
_CASTS = pattern(rf"""
    (?:^|(?<=\.~)) (?:while~[^.,]{{1,60}},~)? (?!if|when|an?~|any|each)[\w'~-]{{1,70}}?
    \b(?:uses~spellcasting~to~cast|casts|can~(?:innately~)?cast)
    ~(?:one~of~the~following~spells[^:.]{{0,250}}:~|(?!an?~|one~|the~following|these~|it\b|its~|this~|that~|any~|spells))
    (?P<names>(?:[a-z'/,~-]|\((?!spell~save){_ASIDE[2:]}){{3,200}}?) (?P<twice>~twice)? (?P<will>~at~will)?
    (?P<self>~on~(?:it|him|her)self)?
    (?= ,?~(?:requiring|using|without|in~response|on~that|and~(?:has|it))\b | ~\(spell~save | \.|$ )""")
_LEVEL = pattern(rf"level~([1-9])|([1-9]){_TH}[~-]level")
_DC = pattern(r"(?:spell~save|\(save|\(|\bsave)~?dc~?(?:of~|is~)?(\d{1,2})\b")
_TO_HIT = pattern(r"([-+]~?\d{1,2})~(?:to~hit~)?with~spell|spell~attack(?:~bonus|~modifier)?(?:~is|:)?~([-+]\d{1,2})")
_ABILITY = pattern(r"ability(?:~score)?~is~(\w+)|\b(\w+)~as~(?:the|its|his|her|their)~spell~?casting")
_CASTER = pattern(rf"\b(\d{{1,2}}){_TH}[~-]level~(?:\w+~)?(?:spell)?caster|\blevel~(\d{{1,2}})~spellcaster")


class PrintedSpell(NamedTuple):
    name: str
    clauses: tuple[str, ...]
    aside: str = ""
    """What is printed beside it, and is in no clause."""
    cantrip: bool = False


class Printed(NamedTuple):
    """What one entry says of spells."""

    spells: list[PrintedSpell]
    slots: dict[int, int]
    pact: bool
    """Its slots come back with a short rest."""
    dc: int | None
    to_hit: int | None
    ability: str
    caster_level: int | None
    listed: bool
    rest: str
    """Its text, less the spells and the DC."""


def read_casting(text: str) -> Printed | None:
    text = "\n".join(plain_lines(text))
    headings = list(_HEADING.finditer(text))
    rest = " ".join(text[: headings[0].start() if headings else None].split())
    spells: list[PrintedSpell] = []
    if (cast := _CASTS.search(rest)) and (cast["will"] or not headings):
        clauses = (AT_WILL, "self") if cast["self"] else (AT_WILL,)
        names = re.sub(r" or |(?<!evil)(?<!good) and (?=.* at will)", ", ", cast["names"] + (cast["will"] or ""))
        spells, odd = _spells(names.removesuffix(" at will"), clauses)
        spells = [spell._replace(clauses=(*spell.clauses, TWICE)) for spell in spells] if cast["twice"] else spells
        rest = " ".join([rest[: cast.start("names")], *odd, rest[cast.end() :]])
    for heading, names, after in _lists(text, headings):
        found, odd = _spells(names, _price(heading))
        spells += [spell._replace(cantrip=bool(heading["cantrips"])) for spell in found]
        rest = " ".join([rest, *odd, after])
    if not spells and not _ABILITY.search(rest):
        return None
    return Printed(
        spells=spells,
        slots={int(one["level"]): int(one["slots"]) for one in headings if one["slots"]},
        pact=any(one["pact"] for one in headings),
        dc=_number(_DC, rest),
        to_hit=_number(_TO_HIT, rest),
        ability=SAVE_SPELLINGS.get(_group(_ABILITY, rest).lower(), ""),
        caster_level=_number(_CASTER, rest),
        listed=bool(headings),
        rest=" ".join(_DC.sub("", rest, count=1).split()),
    )


def _lists(text: str, headings: list[re.Match[str]]) -> Iterator[tuple[re.Match[str], str, str]]:
    """Each heading, its names, and any text that follows those."""
    for heading, following in zip_longest(headings, headings[1:]):
        body = text[heading.end() : following.start() if following else None].strip()
        end = _LIST_END.search(body)
        yield (heading, body[: end.start()], body[end.end() :]) if end else (heading, body, "")


def _price(heading: re.Match[str]) -> tuple[str, ...]:
    if heading["slots"]:
        return (f"level {heading['level']}",) if heading["pact"] else ()
    return tuple(counted(int(heading["uses"] or 0)).clauses()) or (AT_WILL,)


def _spells(names: str, price: tuple[str, ...]) -> tuple[list[PrintedSpell], list[str]]:
    """The spells, and a sentence for each piece that is no name."""
    spells, odd = [], []
    for piece in split_outside(" ".join(names.split()), "[,;]"):
        if not (found := _SPELL.fullmatch(piece.strip(" -†"))):
            odd.append(f"It also has the spell {piece}.")
            continue
        aside, clauses = (found["aside"] or "").strip("()"), price
        if level := _number(_LEVEL, aside):
            clauses = (*(one for one in price if not one.startswith("level")), f"level {level}")
        elif aside.lower() == "self only":
            clauses, aside = (*price, "self"), ""
        spells.append(PrintedSpell(found["name"].strip().lower(), clauses, aside))
    return spells, odd


def _group(wording: re.Pattern[str], text: str) -> str:
    found = wording.search(text)
    return next(filter(None, found.groups())) if found else ""


def _number(wording: re.Pattern[str], text: str) -> int | None:
    return int(digits.replace(" ", "")) if (digits := _group(wording, text)) else None

"""Finds the damage in fifth edition prose: `11 (2d6 + 4) slashing damage plus 3 (1d6) fire damage`."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from hitmath.errors import listed
from hitmath.model.words import Vocabulary
from hitmath.printed.wording import one_of, pattern

_DIE = r"\d{0,9}d\d{1,9}"
DICE = rf"{_DIE} (?:~?[-+]~?(?:{_DIE}|\d{{1,9}}\b(?!~?\(\d))){{0,6}}"
_JOINT = pattern(r",?~(?:plus|and|\+)~(?:an~(?:extra|additional)~|another~)?")


class Amount(NamedTuple):
    """One or more rolls that are dealt together, and their place in the text."""

    start: int
    end: int
    parts: tuple[str, ...]
    notes: tuple[str, ...]

    def __str__(self) -> str:
        return " + ".join(self.parts)


@lru_cache(maxsize=8)
def _roll(words: Vocabulary) -> re.Pattern[str]:
    kind = one_of(words.types)
    return pattern(rf"""
        (?<![\w+/-])
        (?: (?:\d{{1,9}}~?)? \(~?(?P<bracketed>{DICE}|\d{{1,9}})~?\) | (?P<bare>{DICE}|\d{{1,9}}) ) ~?
        (?:points~of~)? (?:extra~|additional~)? (?P<magic>magical~)? (?:nonmagical~)?
        (?: (?P<types>{kind} (?:(?:,~|,?~or~|,?~and~){kind}){{0,12}}) \b (?P<damage>~damage)?
          | damage\b )""")


def find_amounts(text: str, words: Vocabulary) -> Iterator[Amount]:
    """Every amount of damage, in order."""
    for found in _roll(words).finditer(text):
        if (found["bare"] or "").isdigit() and found["types"] and not found["damage"]:
            if not text[: found.start()].endswith(("Hit: ", "plus ")):
                continue
        yield _amount(found, words)


def joined(text: str, first: Amount, second: Amount) -> Amount | None:
    """Both as one, if only `plus` or `and` stands between them."""
    if not _JOINT.fullmatch(text, first.end, second.start):
        return None
    return Amount(first.start, second.end, first.parts + second.parts, first.notes + second.notes)


def _amount(found: re.Match[str], words: Vocabulary) -> Amount:
    dice = (found["bracketed"] or found["bare"]).replace(" ", "").lower()
    printed = (found["types"] or "").lower()
    types = [words.types[name] for name in re.findall(one_of(words.types), printed)]
    notes: tuple[str, ...] = ()
    if " or " in printed or len(types) > 2:
        notes = (f"The {dice} is taken as {types[0]}; it can be {listed(types[1:], 'or')} instead.",)
        del types[1:]
    tag = "magic " if found["magic"] and types else ""
    return Amount(*found.span(), (f"{dice} {tag}{' and '.join(types)}".strip(),), notes)

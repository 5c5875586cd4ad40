"""Matches what people type to the names of creatures and actions."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache

from msgspec.structs import replace

from hitmath.errors import listed, quote
from hitmath.model.creature import Creature

_SILENT = re.compile("['’\u0300-\u036f]")
_WORD = re.compile(r"\w+")
_FORM = re.compile(r"([^,(]+)[,(] *([\w ]+) form\)?", re.IGNORECASE)
_MARK = re.compile("[,(#/]")
_SHOWN = 10


@lru_cache(maxsize=1024)
def key(name: str) -> str:
    """A name without its letter case, accents and punctuation."""
    if name.isascii() and name.replace(" ", "").isalnum():  # Most are, and a shelf has thousands.
        return " ".join(name.lower().split())
    return " ".join(_WORD.findall(_SILENT.sub("", unicodedata.normalize("NFKD", name).casefold()))) or name


class Names:
    """Some names, in order, and the shorter ways to say them."""

    def __init__(self, names: Iterable[str]) -> None:
        self._full = {key(name): name for name in names}

    def __iter__(self) -> Iterator[str]:
        return iter(self._full.values())

    def match(self, wanted: str) -> list[str]:
        """The one with this full name, else all that it is short for."""
        wanted = key(wanted)
        return [self._full[wanted]] if wanted in self._full else self._short.get(wanted, [])

    def holding(self, wanted: str) -> list[str]:
        """Those that have all of its words, in any order, singular or plural."""
        parts = _stems(key(wanted))
        return [name for spelling, name in self._full.items() if parts <= _stems(spelling)]

    def nearest(self, wanted: str) -> list[str]:
        """What a name that matches nothing may have meant."""
        from difflib import get_close_matches  # Only a mistake pays for this import.

        wanted = key(wanted[:100])
        known = {short: names[0] for short, names in self._short.items()} | self._full
        close = (known[name] for name in get_close_matches(wanted, known, n=3, cutoff=0.75))
        return self.holding(wanted) or list(dict.fromkeys(close))

    @cached_property
    def _short(self) -> dict[str, list[str]]:
        short: dict[str, list[str]] = {}
        for name in filter(_MARK.search, self._full.values()):
            if form := _FORM.fullmatch(name):
                short.setdefault(key(form[1]), [name])  # A bare name means the first form.
                spellings = [f"{form[1]} {form[2]}"]
            else:
                spellings = re.split("[(#]", name)[0].split("/")
            for spelling in spellings:
                short.setdefault(key(spelling), []).append(name)
        return short


def _stems(spelling: str) -> set[str]:
    return {word.removesuffix("s") for word in spelling.split(" ")}


def distinct(creatures: Sequence[Creature]) -> dict[str, Creature]:
    """Creatures by name. Different ones that share a name become `Name #1` and `Name #2`."""
    groups: dict[str, dict[str, Creature]] = {}
    for creature in creatures:
        groups.setdefault(key(creature.name), {})[repr(creature)] = creature
    numbered = [
        replace(creature, name=f"{creature.name} #{place}") if len(group) > 1 else creature
        for group in groups.values()
        for place, creature in enumerate(group.values(), 1)
    ]
    return {creature.name: creature for creature in numbered}


def choices(names: Sequence[str], last: str = "or") -> str:
    """`"a", "b" or "c"`, cut short if there are many."""
    more = [f"{len(names) - _SHOWN:,} more"] if len(names) > _SHOWN else []
    return listed([*map(quote, names[:_SHOWN]), *more], last)

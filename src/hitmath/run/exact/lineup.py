"""A sweep's targets, sorted into batches that a build cannot tell apart but for their numbers."""

from bisect import bisect
from itertools import chain, repeat
from typing import NamedTuple, TypeAlias

import numpy as np
from msgspec.structs import replace

from hitmath.rules import outlook
from hitmath.rules.interests import Interests
from hitmath.rules.narrowing import for_figures, for_notes, narrowed, passed_over
from hitmath.rules.sheet import Sheet
from hitmath.rules.status import FRESH, Status
from hitmath.rules.targets import types_among
from hitmath.run.exact.distribution import Dist, Floats
from hitmath.run.exact.ladder import Known
from hitmath.run.exact.party import Foe, Party

_Kind: TypeAlias = tuple[Sheet, Status, tuple[object, ...]]
"""With which of its numbers a target has, and its type if that is asked about."""
_BATCH = 500
_FEW = 10


class Needs(NamedTuple):
    """All of a build that decides how the targets are sorted."""

    interests: Interests | None
    rolls: bool
    saves: tuple[str, ...]
    most: int
    """The targets that a batch may hold."""


class Sheets:
    """What a build can touch of some targets' sheets."""

    def __init__(self, quoted: Sheet, figured: Sheet, status: Status) -> None:
        self.quoted = quoted
        """All that a note could be about."""
        self.figured = figured
        """Only what changes a figure."""
        self.noted = for_notes(quoted, figured)
        """The guard that a tally's notes come from, unless that is the tally's own."""
        self.only_counts_down = outlook.only_counts_down(figured, status)


class Batch:
    """Targets that share a tally. A target goes by its place in the sweep."""

    def __init__(self, lineup: "Lineup", sheet: Sheet, alike: dict[Sheets, list[int]], needs: Needs) -> None:
        self.alike = alike
        """The places of its targets, by their own sheets."""
        self.first = next(iter(alike.values()))[0]
        self.foe = replace(lineup.foes[self.first], sheet=sheet)
        self.places = sorted(chain.from_iterable(alike.values()), key=lineup.pools.__getitem__)
        """The weakest first."""
        numbers = lineup.numbers(self.places, needs)
        standing_for = dict(zip(numbers, self.places, strict=True))
        self.targets = [lineup.foes[place].creature for place in standing_for.values()]
        """One for each set of numbers that the build meets."""
        columns = list(map({own: column for column, own in enumerate(standing_for)}.__getitem__, numbers))
        self.column_of = dict(zip(self.places, columns, strict=True))
        self.columns = np.array(columns)
        self.pools = list(map(lineup.pools.__getitem__, self.places))
        self._pools = np.array(self.pools)

    def spread(self, figure: float | Floats) -> list[float]:
        """A figure of each column, or of all alike, as one for each place."""
        return figure.take(self.columns).tolist() if isinstance(figure, np.ndarray) else [figure] * len(self.places)

    def killed_by(self, damage: Dist) -> tuple[slice, list[float]]:
        """Those of its places that the damage can kill, and the chance of each."""
        near = slice(bisect(self.pools, 0), bisect(self.pools, damage.high))
        if near.start >= near.stop:
            return near, []
        return near, np.minimum(damage.at_least(self._pools[near], self.columns[near]), 1.0).tolist()


class Sorting(NamedTuple):
    batches: list[Batch]
    reactions: list[tuple[int, str]]
    """The places of the targets that have reactions which no batch follows, each with its notes on them."""


class Lineup:
    def __init__(self, foes: list[Foe]) -> None:
        self.foes = foes
        creatures = [foe.creature for foe in foes]
        self.pools = [0 if one.hp is None else max(1, one.hp + one.temp_hp) for one in creatures]
        """The damage that each takes to drop, or 0 if it has no hit points."""
        self._armor: list[object] = [(one.ac, one.touch_ac, one.flat_footed_ac) for one in creatures]
        self._kinds: dict[_Kind, list[int]] = {}
        """Those that differ only in their numbers."""
        for place, (foe, one) in enumerate(zip(foes, creatures, strict=True)):
            has = one.ac is not None, one.touch_ac is not None, one.nonlethal > 0
            self._kinds.setdefault((foe.sheet, foe.status, has), []).append(place)
        self.known: Known = {}
        self._sortings: dict[Needs, Sorting] = {}

    def facing(self, party: Party) -> Sorting:
        rolls = any(attack.to_hit is not None for attack in party.attacks)
        saves = tuple(sorted({save.ability for attack in party.attacks for save in attack.saves}))
        most = _BATCH if party.count <= _FEW else _FEW
        needs = Needs(party.interests, rolls, saves, 1 if party.jolts else most)
        if needs not in self._sortings:
            self._sortings[needs] = self._sorted(needs)
        return self._sortings[needs]

    def numbers(self, places: list[int], needs: Needs) -> list[object]:
        """Of each of these targets, those that a build meets."""
        if not needs.interests:
            return [id(self.foes[place].creature) for place in places]
        armor: list[object] = [self._armor[place] for place in places] if needs.rolls else [()] * len(places)
        if not needs.saves:
            return armor
        saves = [tuple(map(self.foes[place].creature.save_bonus, needs.saves)) for place in places]
        return list(zip(armor, saves, strict=True))

    def _by_type(self, types: tuple[str, ...]) -> dict[_Kind, list[int]]:
        """The kinds, split by which of these types of creature they are, or by having none."""
        kinds: dict[_Kind, list[int]] = {}
        for (sheet, status, has), places in self._kinds.items():
            for place in places:
                own = types_among(self.foes[place].creature, ("", *types))
                kinds.setdefault((sheet, status, (*has, *own)), []).append(place)
        return kinds

    def _sorted(self, needs: Needs) -> Sorting:
        interests, sorting = needs.interests, Sorting([], [])
        touched: dict[_Kind, list[int]] = {}
        kinds = self._by_type(interests.creature_types) if interests and interests.creature_types else self._kinds
        for (sheet, status, has), places in kinds.items():
            own = narrowed(sheet, interests) if interests and status is FRESH else sheet
            touched.setdefault((own, status, has), []).extend(places)
            if interests and own is not sheet and sheet.guard(FRESH).has("reaction"):
                sorting.reactions.extend(zip(places, repeat(passed_over(sheet, interests))))
        tallied: dict[_Kind, dict[Sheets, list[int]]] = {}
        for (own, status, has), places in touched.items():
            figured = counted = own
            if interests and status is FRESH:
                figured = for_figures(own, interests)
                counted = narrowed(outlook.for_counting(figured), interests)
            tallied.setdefault((counted, status, has), {})[Sheets(own, figured, status)] = places
        for (sheet, status, _), alike in tallied.items():
            size = 1 if outlook.is_restless(sheet, status) else needs.most
            sorting.batches.extend([Batch(self, sheet, some, needs) for some in _in_pieces(alike, size)])
        return sorting


def _in_pieces(alike: dict[Sheets, list[int]], size: int) -> list[dict[Sheets, list[int]]]:
    """With no more than so many places in each."""
    if sum(map(len, alike.values())) <= size:
        return [alike]
    return [
        {sheets: places[start : start + size]}
        for sheets, places in alike.items()
        for start in range(0, len(places), size)
    ]

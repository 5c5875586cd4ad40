"""Turns the runner's sums into shares and means."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import sqrt
from typing import Any

import numpy as np

from hitmath.api.forecasts.asked import SIDES
from hitmath.content.xp import Difficulty, difficulty
from hitmath.errors import listed
from hitmath.report.forecasts import Fate, Left, Spread
from hitmath.rules.checks import LEGENDARY
from hitmath.rules.status import FRESH
from hitmath.run.forecast.arrays import Array
from hitmath.run.forecast.day import Played
from hitmath.run.forecast.figures import Figures
from hitmath.run.forecast.roster import FOES, PARTY, Kind, Roster

_Z = 1.959964
"""Of a 95% interval."""
_PERCENTILES = (10, 25, 50, 75, 90)


def margin(wins: int, fights: int) -> float:
    """Half the width of Wilson's score interval, which is not 0 when every fight went one way."""
    return _Z * sqrt(wins * (fights - wins) / fights + _Z**2 / 4) / (fights + _Z**2)


def _chances(fights: int, wins: int, draws: int, rounds: int, losses: Array) -> dict[str, Any]:
    sums = {"win": wins, "lose": fights - wins - draws, "draw": draws, "mean_rounds": rounds}
    sums |= dict(zip(("anyone_drops", "anyone_dies", "anyone_petrified"), losses.tolist(), strict=True))
    return {name: total / fights for name, total in sums.items()} | {"fights": fights, "margin": margin(wins, fights)}


def chances_of_day(played: Played) -> dict[str, Any]:
    """The fields of `Chances`."""
    draws, rounds = sum([one.draws for one in played.figures]), sum([one.rounds for one in played.figures])
    return _chances(played.figures[0].fights, played.wins, draws, rounds, played.losses)


def fought(figures: Figures, labels: Sequence[str]) -> dict[str, Any]:
    """The fields of `Fought`."""
    roster, fates = figures.roster, [_fate(figures, who, labels[who]) for who in figures.roster.members]
    first = max(fates, key=lambda fate: fate.drops_first)
    foes = Counter(labels[roster.sides[FOES]])
    chances = _chances(figures.fights, figures.wins, figures.draws, figures.rounds, figures.losses)
    return chances | {
        "foes": listed([name if count == 1 else f"{count}x {name}" for name, count in foes.items()]),
        "first_to_drop": first.name if first.drops_first else None,
        "combatants": fates,
        "party_hp": list(_spreads(figures)),
        "difficulty": difficulty_of(roster),
    }


def difficulty_of(roster: Roster) -> Difficulty | None:
    creatures = [member.creature for member in roster.members.values()]
    size = roster.sides[PARTY].stop - 1
    return difficulty([one.level for one in creatures[:size]], [one.cr for one in creatures[size:]])


def _fate(figures: Figures, who: int, label: str) -> Fate:
    roster, fights = figures.roster, figures.fights
    kind = roster.kinds[roster.kind_of[who]]
    sums = {"drops": figures.drops, "dies": figures.dies, "drops_first": figures.first, "hp_left": figures.hp}
    sums |= {"petrified": figures.stone, "dealt": figures.dealt, "taken": figures.taken}
    spent = {name: totals.item(who) / fights for name, totals in figures.spent.items() if totals[who]}
    sizes = dict(_allowances(kind))
    return Fate(
        name=roster.members[who].name,
        kind=label,
        side=SIDES[kind.side],
        max_hp=roster.max_hp.item(who),
        uses_left={name: Left(size - spent[name], size) for name, size in sizes.items() if name in spent}
        | {name: Left(1 - used, 1) for name, used in sorted(spent.items()) if name not in sizes},
        did={name: times / fights for name, times in sorted(figures.did[who].items(), key=_most_first)},
        **{name: totals.item(who) / fights for name, totals in sums.items()},
    )


def _most_first(pair: tuple[str, int]) -> tuple[int, str]:
    return -pair[1], pair[0]


def _allowances(kind: Kind) -> Iterator[tuple[str, int]]:
    """How much it has of each thing that has a number of uses. Any other has one."""
    yield from ((name, size) for name, (size, _) in kind.sheet.guard(FRESH).pools.items())
    for defense in kind.sheet.defenses:
        if defense.amount and (defense.effect or defense.kind == LEGENDARY):
            yield defense.effect.name if defense.effect else LEGENDARY, defense.amount
    for line in [line for option in kind.options for line in option.lines]:
        if line.attack.uses:
            yield line.name, line.attack.uses
        if line.attack.boost and line.attack.boost.uses:
            yield str(line.attack.boost), line.attack.boost.uses
        yield from ((name, uses) for _, name, uses in line.limited if uses)


def _spreads(figures: Figures) -> Iterator[Spread]:
    """Up to the round in which the longest fight ended."""
    shares, over = np.linspace(0, 1, figures.party_hp.shape[1]), figures.lengths.cumsum() / figures.fights
    for number, counts in enumerate(figures.party_hp[: figures.lengths.nonzero()[0][-1] + 1]):
        places = counts.cumsum().searchsorted(np.array(_PERCENTILES) * figures.fights / 100)
        percentiles = dict(zip(_PERCENTILES, shares[places].round(2).tolist(), strict=True))
        yield Spread(number, round(float(shares @ counts) / figures.fights, 4), percentiles, over.item(number))

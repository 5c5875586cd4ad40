"""`hitmath.creature` and `hitmath.bestiary`."""

from os import PathLike

from msgspec.structs import replace

from hitmath.api.inputs import RulesLike, TargetLike, creature_for, ruleset
from hitmath.model.creature import Creature
from hitmath.model.defense import write_defenses
from hitmath.notation.defenses import parse_defenses


def creature(target: TargetLike, *, rules: RulesLike = None, bestiary: str | None = None) -> Creature:
    """A creature by name, from a stat block or from a target's fields, with its defenses in hitmath's notation."""
    in_use = ruleset(rules)
    found = creature_for(target, in_use, bestiary)
    return replace(found, defenses=write_defenses(parse_defenses(found.defenses, in_use.words)))


def bestiary(
    bestiary: str | None = None,
    *,
    rules: RulesLike = None,
    name: str | None = None,
    cr: str | None = None,
    type: str | None = None,
    resists: str | None = None,
    immune: str | None = None,
    vulnerable: str | None = None,
    defense: str | None = None,
) -> list[Creature]:
    """The creatures of a bestiary that pass every filter given. `cr` is one rating or a range: "1/2", "5-8"."""
    from hitmath import catalog

    return catalog.search(
        bestiary or ruleset(rules).bestiary,
        name=name,
        cr=None if cr is None else str(cr),
        type=type,
        resists=resists,
        immune=immune,
        vulnerable=vulnerable,
        defense=defense,
    )


def read_creatures(path: str | PathLike[str], *, rules: RulesLike = None) -> list[Creature]:
    """Every creature in a file, in any format that hitmath reads."""
    from pathlib import Path

    from hitmath.readers import read_file

    return read_file(Path(path), ruleset(rules).words)

"""Reads the members of a side, and gives every combatant a name of its own."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count

from msgspec.structs import asdict, replace

from hitmath import limits
from hitmath.api.forecasts.asked import Fighter, Headcount, SideLike
from hitmath.api.forecasts.members import naming
from hitmath.content import catalog, parties
from hitmath.errors import HitmathError, LimitError, quote
from hitmath.fights import names
from hitmath.inputs import Target, action_to_keep, changed, convert, creature_for
from hitmath.model.arguments import whole_number
from hitmath.model.creature import Creature
from hitmath.rules.editions import Ruleset
from hitmath.text.notation.scanner import check_text

_COUNTED = re.compile(r"\s*([0-9]{1,9})(?: ?[-–] ?([0-9]{1,9}))?x?\s+(\S.*)", re.DOTALL)
_UNNAMED = {"party": "Ally", "foes": "Foe"}


def groups_of(given: SideLike, side: str, rules: Ruleset, bestiary: str | None) -> list[Headcount]:
    members = list(given) if isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping) else [given]
    if given is None or not members:
        raise HitmathError(f'There is nobody among the {side}. Give at least one, such as "2 ogre" or "fighter 5".')
    check_size(len(members))
    return [group for member in members for group in _groups(member, _UNNAMED[side], rules, bestiary)]


def check_size(combatants: int) -> None:
    if combatants > limits.COMBATANTS:
        raise LimitError(f"A forecast holds at most {limits.COMBATANTS} combatants, and this has {combatants:,}.")


def counted(text: str) -> tuple[range, str]:
    """`ogre`, `2 ogre` or `1-8 ogre`."""
    if not (found := _COUNTED.fullmatch(text)):
        return range(1, 2), text.strip()
    low, high = int(found[1]), int(found[2] or found[1])
    if not high or low > high:
        raise HitmathError(f"A count is at least 1, and a range goes up, as 0-8 does. {quote(text)} does not.")
    return range(low, high + 1), found[3].strip()


def _groups(member: object, unnamed: str, rules: Ruleset, bestiary: str | None) -> list[Headcount]:
    if isinstance(member, Headcount):
        return [member]
    if isinstance(member, str):
        return _written(member, unnamed, rules, bestiary)
    if isinstance(member, Creature):
        creature = creature_for(member, rules, bestiary)
        return [Headcount(creature.name or unnamed, creature)]
    if not isinstance(member, Fighter | Mapping):
        raise HitmathError(f'A member is text such as "2 ogre", a Creature or a dict, and not {quote(repr(member))}.')
    fighter = member if isinstance(member, Fighter) else convert(member, Fighter)
    creature, size = _typed(fighter, unnamed, rules, bestiary), whole_number("count", fighter.count, 1)
    return [Headcount(creature.name, creature, range(size, size + 1), tuple(fighter.order or ()), fighter.surprised)]


def _written(text: str, unnamed: str, rules: Ruleset, bestiary: str | None) -> list[Headcount]:
    check_text(text, "A member")
    if ";" in text or "\n" in text:  # More defenses after a name, or a stat block.
        counts, what = counted(text)
        creature = creature_for(what, rules, bestiary)
        return [Headcount(creature.name[: limits.NAME] or unnamed, creature, counts)]
    label, equals, unlabelled = text.rpartition("=")
    counts, name = counted(unlabelled)
    if name == unlabelled.strip() or parties.is_saved_as(text):
        kinds = parties.kinds(text.strip(), _finder(rules, bestiary))
        return [Headcount(creature.name, creature, range(size, size + 1)) for creature, size in kinds]
    ((creature, _),) = parties.kinds(f"{label}{equals}1 {name}", _finder(rules, bestiary))
    return [Headcount(creature.name, creature, counts)]


def _finder(rules: Ruleset, bestiary: str | None) -> catalog.Finder:
    return catalog.finder(bestiary or rules.bestiary, rules.bestiary)


def _typed(fighter: Fighter, unnamed: str, rules: Ruleset, bestiary: str | None) -> Creature:
    fields = asdict(fighter)
    target = Target(**{name: fields[name] for name in Target.__struct_fields__})
    is_known = target.statblock is not None or _finder(rules, bestiary)(target.name or "") is not None
    is_misspelt = target.name and not fighter.actions and target.ac is None  # A label comes with more than that.
    if is_known or is_misspelt:
        creature = creature_for(target, rules, bestiary)
    else:
        creature = changed(Creature(name=target.name or ""), target)
    own = {name: fields[name] for name in ("initiative", "row", "level", "cr") if fields[name] is not None}
    creature = Creature(**asdict(replace(creature, name=names.clean(creature.name or unnamed, "a combatant"))) | own)
    if len(typed := fighter.actions or {}) > limits.ENTRIES:
        raise LimitError(f"{creature.name} has {len(typed):,} actions. The limit is {limits.ENTRIES}.")
    actions = dict(creature.actions)
    for name, text in typed.items():
        kept = names.clean(name, "an action")
        with naming(f"{creature.name}, {kept}"):
            actions[kept] = action_to_keep(text, creature, rules, bestiary)
    return replace(creature, actions=actions)


def names_for(groups: Sequence[Headcount]) -> list[list[str]]:
    """For each group. Several of one name are numbered: `Ogre 2`, `Fighter 5 #2`."""
    bare = [names.clean(group.name, "a combatant") for group in groups]
    totals: Counter[str] = Counter()
    for name, group in zip(bare, groups, strict=True):
        totals[name] += group.counts[0]
    series = {name: _series(name, totals) if total > 1 else iter([name]) for name, total in totals.items()}
    return [[next(series[name]) for _ in range(group.counts[0])] for name, group in zip(bare, groups, strict=True)]


def _series(name: str, taken: Counter[str]) -> Iterator[str]:
    numbered = (parties.numbered(name, number) for number in count(1))
    return (one for one in numbered if one not in taken)


def with_count(group: Headcount, size: int) -> Headcount:
    return replace(group, counts=range(size, size + 1)) if len(group.counts) > 1 else group

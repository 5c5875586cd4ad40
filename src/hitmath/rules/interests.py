"""All that a build brings which a target's defenses could care about."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations

from msgspec import Struct
from msgspec.structs import asdict

from hitmath.model.attack import Attack
from hitmath.model.defense import NOTES, Defense
from hitmath.model.effect import Effect
from hitmath.rules import outlook
from hitmath.rules.conditions import FALLEN
from hitmath.rules.damage.facts import DEFAULTED, Facts, facts_of, reach_of
from hitmath.rules.damage.shape import FORTITUDE
from hitmath.rules.editions import Ruleset
from hitmath.rules.guard import ON_ITS_ATTACKS
from hitmath.rules.sides import restores
from hitmath.rules.strikes import tagged, with_extras
from hitmath.text.notation.defenses import parse_grants
from hitmath.text.notation.modifiers import TAGGING

_ENGINE_CONDITIONS = frozenset(("nonlethal", "sneak attack", "massive damage", "paralysis", FORTITUDE))
_VARIANTS = 200
"""Past so many lines times added dice, it is quicker to rule nothing out."""
_UNMET = (*ON_ITS_ATTACKS, *NOTES, "marked")
"""What an effect can grant to a target that none of its own defenses has a say in."""


class Interests(Struct, frozen=True, cache_hash=True):
    """What a build brings that a defense could care about."""

    types: frozenset[str]
    effects: frozenset[str]
    saves: bool
    always: Facts
    """What all of its damage is, whatever its defaults."""
    sometimes: Facts
    """What any of its damage is, or would be but for a default."""
    rolled: Facts
    """What any of its attacks with a roll is."""
    exposed: bool
    """Whether damage to its attackers could change anything."""
    choices: frozenset[str]
    """The reactions that its targets take."""
    brings_states: bool
    """Whether it can put a state on its target, other than by felling it."""
    spells: bool
    parts: frozenset[Facts]
    """What each part of its damage is. There are none unless each has just one type, and ignores no defense."""
    creature_types: tuple[str, ...]
    """Those that it asks a target about."""


_interests = lru_cache(maxsize=1024)(Interests)
"""Equal ones are one object, which caches compare quickly."""


@lru_cache(maxsize=256)
def interests_of(
    rules: Ruleset, attacks: tuple[Attack, ...], own: tuple[Defense, ...], exposed: bool, choices: frozenset[str]
) -> Interests | None:
    """None if nothing can be ruled out. No dice are read. `own` are its attackers' defenses, on or off."""
    aimed = [attack for attack in attacks if "self" not in attack.flags]
    effects = list(dict.fromkeys([effect for attack in aimed for effect in attack.effects]))
    gained = [*outlook.on_their_makers(attacks), *[effect for attack in attacks for effect in attack.gains]]
    if effects or gained:
        own += tuple(outlook.defenses_from(rules, [*effects, *gained]))
    if any(_does_more(rules, effect) for effect in effects):
        return None
    if any(map(_looks_further, aimed)) or any(map(_brings_more, own)):
        return None
    dice = [one for one in own if one.kind in ("on hit", "marked")]
    if len(aimed) * len(dice) > _VARIANTS:
        return None
    tags = {TAGGING[one.kind] for one in own if one.kind in TAGGING}
    dealt = [one for attack in aimed for one in _as_dealt(attack, tags, dice)]
    states = outlook.guard_from(rules, effects).states
    left_behind = {rules.conditions[name].leaves for name in states if name in rules.conditions} - {""}
    parts = [(attack, damage, part) for attack in dealt for damage in attack.damage for part in damage.parts]
    typeless = any(not part.types and (d.save or not (a.main and a.main[0].types)) for a, d, part in parts)
    types = rules.words.types.values() if typeless else (name for *_, part in parts for name in part.types)
    facts = [facts_of(rules, attack, part) for attack, _, part in parts] or [frozenset()]
    rolled = [facts_of(rules, attack) for attack in dealt if attack.to_hit is not None]
    return _interests(
        types=frozenset(types),
        effects=_ENGINE_CONDITIONS | states | left_behind,
        saves=any(attack.saves for attack in aimed),
        always=frozenset.intersection(*facts) - (DEFAULTED - {"magic"}),
        sometimes=DEFAULTED.union(*facts),
        rolled=frozenset(map(reach_of, rolled)).union(*rolled),
        exposed=exposed or len(aimed) < len(attacks) or bool(gained) or any(one.lasts.concentration for one in effects),
        choices=choices,
        brings_states=bool(effects) or any("immune on save" in attack.flags for attack in aimed),
        spells=any("spell" in one for one in (*facts, *[attack.tags for attack in aimed])),
        parts=frozenset(() if typeless or any(len(part.types) > 1 or a.ignores for a, _, part in parts) else facts),
        creature_types=tuple(sorted({name for attack in aimed for name in attack.creature_types})),
    )


@lru_cache(maxsize=1024)
def of_any_type(rules: Ruleset, interests: Interests) -> Interests:
    """With every type of damage. Most builds then have the same."""
    return _interests(**asdict(interests) | {"types": frozenset(rules.words.types.values()), "parts": frozenset()})


def _looks_further(attack: Attack) -> bool:
    """Whether it reads or changes more of a target than its numbers, its type and its states."""
    asks = attack.most_hp or attack.unless or attack.only_if == FALLEN or attack.destroys is not None
    return bool(asks or restores(attack) or attack.dispel is not None)


def _brings_more(defense: Defense) -> bool:
    """Whether one of an attacker's defenses could bring an effect that no attack names."""
    return (defense.effect is not None and defense.kind != "reaction") or any(part.effects for part in defense.damage)


def _does_more(rules: Ruleset, effect: Effect) -> bool:
    """Whether a target's defenses could have a say in it, once it has begun."""
    return bool(effect.lasts.save) or any(one.kind not in _UNMET for one in parse_grants(effect.grants, rules.words))


def _as_dealt(attack: Attack, tags: set[str], dice: list[Defense]) -> Iterator[Attack]:
    """The attack with each set of these tags, and with none, each or all of these dice."""
    for count in range(len(tags) + 1):
        for some in combinations(tags, count):
            plain = tagged(attack, frozenset(some))
            yield plain
            yield from (with_extras(plain, [one]) for one in dice)
            if len(dice) > 1:
                yield with_extras(plain, dice)

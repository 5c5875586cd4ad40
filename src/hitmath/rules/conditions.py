"""Conditions, as data: what each grants, in the notation of a lasting effect. Each edition states its differences."""

from collections.abc import Mapping
from typing import TypeAlias

from msgspec import Struct

from hitmath.model.attack import IMMUNE_TO
from hitmath.model.words import DEADLY_EXHAUSTION


class Condition(Struct, frozen=True):
    grants: str = ""
    ended_by: tuple[str, ...] = ()
    """It ends for good when one of these states begins."""
    lost: str = ""
    """The trigger by which a hit reports that."""
    leaves: str = ""
    """The condition that stays behind when it ends."""
    until_its_turn: bool = False
    """With no duration of its own, it ends as the creature's next turn starts."""
    kills: bool = False
    lowers_dex: bool = False
    """Its penalty to AC is a lower Dexterity, which cannot take away a bonus that is already lost."""
    only_worst: bool = False
    """Of several, the one with the most ongoing damage replaces the others."""
    cured: bool = False
    """Any healing ends it, but not regeneration."""
    fixes_its_aim: bool = False
    """It has disadvantage against all but whoever brought this."""
    binds: bool = False
    """Whom it can aim at depends on who brought this."""
    attacking: str = ""
    """What is taken for granted when the creature attacks."""


Conditions: TypeAlias = Mapping[str, Condition]

INCAPACITATED, UNCONSCIOUS, PRONE, HELPLESS = "incapacitated", "unconscious", "prone", "helpless"
CONCENTRATING, RAGING, EXHAUSTION = "concentrating", "raging", "exhaustion"
BLINDED, INVISIBLE, DEAD, BLOODIED = "blinded", "invisible", "dead", "bloodied"
ANTIMAGIC = "antimagic"
ZERO_HP, FALLEN = "zero hp", "fallen"
"""An effect that drops its target with no damage, and the state of one that has dropped and lives."""
GRAPPLED, COVER = "grappled", ("cover", "half cover", "three-quarters cover")
HELD_FAST = (GRAPPLED, "restrained", "pinned")
"""These keep a prone creature from standing."""
CHARMED, PETRIFIED = "charmed", "petrified"
SWALLOWED = "swallowed"
"""It takes the place of a grapple, and gives total cover."""
OF_THE_ATTACKER, OF_THE_TARGET = frozenset((RAGING,)), frozenset((PRONE,))
"""A line or a clause that asks for one of these means that side's. Any other state can be either's."""

_EXPOSED = "incapacitated; attacked with advantage; fails saves (str and dex)"
_RAGE = "resistance (bludgeoning, piercing and slashing) [rage]"
_LEVELS = range(1, DEADLY_EXHAUSTION)

_EVERYWHERE = dict.fromkeys((ANTIMAGIC, BLOODIED, "burning", "deafened", "grappled"), Condition()) | {
    CHARMED: Condition(binds=True),
    SWALLOWED: Condition(leaves=PRONE, binds=True),
    "bleed": Condition(only_worst=True, cured=True),
    CONCENTRATING: Condition(ended_by=(INCAPACITATED,), lost="concentration-lost"),
}

FIFTH_2014: Conditions = {
    **_EVERYWHERE,
    "blinded": Condition("disadvantage; attacked with advantage"),
    "invisible": Condition("advantage; attacked with disadvantage"),
    "frightened": Condition("disadvantage"),
    "poisoned": Condition("disadvantage"),
    PRONE: Condition("disadvantage; attacked with advantage (melee); attacked with disadvantage (ranged)"),
    "restrained": Condition("disadvantage; attacked with advantage; save disadvantage (dex)"),
    INCAPACITATED: Condition(),
    "stunned": Condition(_EXPOSED),
    PETRIFIED: Condition(f"{_EXPOSED}; resistance (all); immunity (poison); immunity (poisoned)"),
    "paralyzed": Condition(f"{_EXPOSED}; hits are critical (melee)"),
    UNCONSCIOUS: Condition(f"{_EXPOSED}; hits are critical (melee); prone", leaves=PRONE),
    "dodging": Condition(
        "attacked with disadvantage; save advantage (dex)",
        ended_by=(INCAPACITATED, "restrained", "grappled"),
        until_its_turn=True,
    ),
    "half cover": Condition("+2 ac unless three-quarters cover; +2 to saves (dex) unless three-quarters cover"),
    "three-quarters cover": Condition("+5 ac; +5 to saves (dex)"),
    "blessed": Condition("+1d4 to hit; +1d4 to saves"),
    "baned": Condition("-1d4 to hit; -1d4 to saves"),
    RAGING: Condition(_RAGE, ended_by=(UNCONSCIOUS,), lost="rage-lost"),
    "object": Condition("immunity (poison and psychic) [an object]"),
    "exhaustion 1": Condition(),
    "exhaustion 2": Condition(),
    "exhaustion 3": Condition("disadvantage; save disadvantage"),
    **dict.fromkeys(
        ("exhaustion 4", "exhaustion 5"),
        Condition('disadvantage; save disadvantage; assumed "Exhaustion is taken to have halved max_hp already."'),
    ),
    "exhaustion 6": Condition(kills=True),
}

FIFTH_2024: Conditions = {
    **FIFTH_2014,
    INCAPACITATED: Condition("no evasion"),
    GRAPPLED: Condition(fixes_its_aim=True),
    PETRIFIED: Condition(f"{_EXPOSED}; resistance (all); immunity (poisoned)"),
    RAGING: Condition(_RAGE, ended_by=(INCAPACITATED,), lost="rage-lost"),
    **{f"exhaustion {level}": Condition(f"-{2 * level} to hit; -{2 * level} to saves") for level in _LEVELS},
}


def _lower_dex(modifier: int, also: tuple[str, ...], unless: str = "") -> Condition:
    """The helpless have no Dexterity left to lower. `unless` is a worse condition that takes this one's place."""
    penalties = (*also, f"-{modifier} ac", f"-{modifier} to saves (dex)")
    lifted = f"unless {HELPLESS} or {unless}" if unless else f"unless {HELPLESS}"
    return Condition("; ".join(f"{penalty} {lifted}" for penalty in penalties), lowers_dex=True)


_OBJECT = "crit immunity; immunity (poison, nonlethal, massive damage); destroyed at 0; halve (weapons from ranged)"
_HAMPERED = ("-2 to hit", "-2 to hit (ranged)")
"""-2 on attack rolls, and what -4 Dexterity does to them."""
_PINNED = "The pinned attacker is taken to be free to make this attack."

THIRD: Conditions = {
    **_EVERYWHERE,
    **dict.fromkeys((INCAPACITATED, "poisoned", EXHAUSTION), Condition()),
    "restrained": Condition('assumed "Under these rules restrained changes no roll. Try entangled or pinned."'),
    RAGING: Condition(ended_by=(UNCONSCIOUS,), lost="rage-lost"),
    "object": Condition(f"{_OBJECT}; halve (cold, fire and lightning) and (cold)"),
    "blessed": Condition("+1 to hit"),
    "baned": Condition("-1 to hit"),
    "blinded": Condition("-2 ac; loses dex; misses 50"),
    "confused": Condition(attacking="The confused attacker is taken to act normally."),
    "cover": Condition("+4 ac; +2 to saves (dex)"),
    "cowering": Condition("incapacitated; -2 ac; loses dex"),
    "dazed": Condition("incapacitated"),
    "dazzled": Condition("-1 to hit"),
    "entangled": _lower_dex(2, _HAMPERED),
    "exhausted": _lower_dex(3, ("-3 to hit", "-3 damage (melee weapon)")),
    "fascinated": Condition("incapacitated"),
    "fatigued": _lower_dex(1, ("-1 to hit", "-1 damage (melee weapon)"), "exhausted"),
    "flat-footed": Condition("loses dex", until_its_turn=True),
    "frightened": Condition("shaken"),
    "grappled": Condition("loses dex"),
    HELPLESS: Condition("incapacitated; loses dex; -5 ac; -4 ac (melee); -5 to saves (dex); no evasion"),
    "invisible": Condition("+2 to hit; denies dex; miss chance 50"),
    "nauseated": Condition("incapacitated"),
    "panicked": Condition("incapacitated; shaken"),
    "paralyzed": Condition("helpless"),
    PETRIFIED: Condition("unconscious"),
    "pinned": Condition("loses dex; -5 ac unless helpless; -4 ac (melee) unless helpless", attacking=_PINNED),
    PRONE: Condition("-4 to hit (melee); -4 ac (melee); +4 ac (ranged)"),
    "shaken": Condition("-2 to hit; -2 to saves"),
    "sickened": Condition("-2 to hit; -2 to saves; -2 damage (weapon)"),
    "staggered": Condition(attacking="The staggered attacker is taken to fit this turn into one standard action."),
    "stunned": Condition("incapacitated; -2 ac; loses dex"),
    UNCONSCIOUS: Condition("helpless"),
}

PATHFINDER: Conditions = {
    **THIRD,
    "object": Condition(f"{_OBJECT}; halve (acid, cold, fire, lightning and thunder)"),
    "grappled": _lower_dex(2, _HAMPERED, "pinned"),
    "pinned": Condition("loses dex; -4 ac", attacking=_PINNED),
}


def exhaustion_level(name: str) -> int:
    """`exhaustion` alone is one level, and any other name is none."""
    word, _, level = name.partition(" ")
    return int(level or 1) if word == EXHAUSTION and (not level or level.isdecimal()) else 0


def is_adjective(conditions: Conditions, name: str) -> bool:
    """Whether a creature is this, as it is prone or cursed, and does not have it, as it has half cover."""
    if exhaustion_level(name) or name.endswith(("cover", "bleed", "speed")):
        return False
    return name in conditions or name.endswith("ed") or name.startswith(IMMUNE_TO)

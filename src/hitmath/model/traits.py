"""Each kind of defense and trait: how it is written, and what it bears on. What it does is a rule, in `rules`."""

from typing import Literal, TypeAlias

from msgspec import Struct

from hitmath import limits

Need: TypeAlias = Literal["no", "may", "must"]


class Trait(Struct, frozen=True, kw_only=True):
    amount: Need = "no"
    bounds: tuple[int, int] = (0, limits.NUMBER)
    scope: Need = "no"
    """The damage that it meets: `(fire)`."""
    overcome: bool = False
    """With no scope, it may still say what gets past it: `(all/ghost touch)`."""
    named: bool = False
    """It ends in the name that the stat block gives it."""

    answers_wounds: bool = False
    """It keeps a creature up or heals it. Without this, odds take a kill to be a mere sum of damage."""
    triggers: bool = False
    """A type of damage sets it off or stops it."""

    # These only let a runner skip work.
    arithmetic: bool = False
    """It only changes amounts."""
    beyond_damage: bool = False
    """No plan of damage reads it."""
    only_saves: bool = False
    no_odds: bool = False


TRAITS = {
    "resistance": Trait(amount="may", scope="must", arithmetic=True),
    "subtract": Trait(amount="must", scope="must", arithmetic=True),
    **dict.fromkeys(("immunity", "vulnerability", "halve"), Trait(scope="must", arithmetic=True)),
    **dict.fromkeys(("threshold", "hardness"), Trait(amount="must", arithmetic=True)),
    **dict.fromkeys(("crit immunity", "precision immunity"), Trait(overcome=True)),
    **dict.fromkeys(
        ("when damaged", "when subjected to", "reaction when damaged"),
        Trait(scope="may", named=True, triggers=True, no_odds=True),
    ),
    "miss chance": Trait(amount="must", bounds=(0, 100), scope="may"),
    "spell immunity": Trait(amount="must"),
    "spell resistance": Trait(amount="must", beyond_damage=True),
    "uncanny dodge": Trait(beyond_damage=True),
    # Saves.
    **dict.fromkeys(("evasion", "improved evasion", "avoidance"), Trait(only_saves=True)),
    "magic resistance": Trait(beyond_damage=True, only_saves=True),
    "greater magic resistance": Trait(beyond_damage=True),
    "legendary resistance": Trait(amount="must", beyond_damage=True, only_saves=True),
    # Wounds.
    "absorption": Trait(scope="must", answers_wounds=True),
    "regeneration": Trait(amount="must", answers_wounds=True, triggers=True),
    "fast healing": Trait(amount="must", answers_wounds=True, beyond_damage=True),
    "rally": Trait(amount="must", answers_wounds=True, beyond_damage=True),
    "relentless": Trait(amount="must", answers_wounds=True, beyond_damage=True),
    "relentless endurance": Trait(answers_wounds=True, beyond_damage=True),
    "relentless rage": Trait(amount="must", bounds=(1, limits.NUMBER), answers_wounds=True, beyond_damage=True),
    "undead fortitude": Trait(answers_wounds=True),
    "defy death": Trait(amount="must", bounds=(2, 20), beyond_damage=True),
    "destroyed at 0": Trait(beyond_damage=True),
    # Turns.
    "initiative advantage": Trait(beyond_damage=True, no_odds=True),
    "reactive": Trait(beyond_damage=True),
    "persistent rage": Trait(beyond_damage=True),
    # Each edition says which defenses these stand for.
    **dict.fromkeys(("undead traits", "construct traits", "swarm traits", "incorporeal", "swarm"), Trait()),
}

"""Effects: what a hit brings besides damage, and how long that lasts."""

import re

from msgspec import Struct
from msgspec.structs import replace

_PLAIN_NAME = re.compile(r"(?!.*\b(?:and|or|with)\b)[^\W\d]+(?:[ '-][^\W\d]+)*|exhaustion [1-6]")


class Save(Struct, frozen=True, omit_defaults=True):
    dc: int
    ability: str
    half: bool = False

    def __str__(self) -> str:
        return f"DC {self.dc} {self.ability} half" if self.half else f"DC {self.dc} {self.ability}"


LIMITS = {
    "concentration": "concentration",
    "one roll": "one_roll",
    "until you drop": "gripped",
    "until you fall": "tethered",
    "one at a time": "sole",
    "until hurt": "fragile",
    "until it attacks": "peaceful",
    "while temp hp last": "buoyed",
    "until healed": "curable",
    "save when hurt": "jolted",
}
"""The fixed words of a duration, each with its field."""


class Duration(Struct, frozen=True):
    """An effect ends with the first of these to come. With none, it lasts until someone ends it."""

    turns: int | None = None
    """It ends as so many of the attacker's turns have started. With 0, it ends with this one."""
    its: bool = False
    """The turns are the target's."""
    ends: bool = False
    """It lasts to the end of that turn."""
    save_ends: bool = False
    save: Save | None = None
    """The save that ends it, if that is not the one that brought it."""
    concentration: bool = False
    one_roll: bool = False
    """It ends with the first attack roll that it bears on."""
    gripped: bool = False
    """It ends when the attacker is incapacitated or dead."""
    fragile: bool = False
    """It ends when the target takes damage."""
    peaceful: bool = False
    """It ends when the target attacks, or makes any other line on a foe."""
    buoyed: bool = False
    """It ends when the target has no temporary hit points left, and they end with it."""
    curable: bool = False
    """It ends when the target is healed."""
    hindered: bool = False
    """The save that ends it has disadvantage."""
    jolted: bool = False
    """That save is also made whenever anyone but the attacker damages the target."""
    tethered: bool = False
    """It ends when the attacker has no hit points left."""
    sole: bool = False
    """It ends when the attacker brings such an effect on another."""

    def __str__(self) -> str:
        limits = [phrase for phrase, field in LIMITS.items() if getattr(self, field)]
        if self.save_ends:
            save = f"{self.save or 'save'} ends{' at disadvantage' if self.hindered else ''}"
            limits.insert(-1 if self.jolted else len(limits), save)
        if self.turns == 0:
            limits.append("this turn")
        elif self.turns == 1:
            limits.append(f"until {'its' if self.its else 'your'} next turn{' ends' if self.ends else ''}")
        elif self.turns:
            limits.append(f"{self.turns} rounds")
        return ", ".join(limits)


UNTIL_ENDED = Duration()


ACTIVE = " active"


def active(name: str) -> str:
    """The state that the caster of a spell has while it lasts."""
    return name.lower().replace("'", "").replace("/", " ") + ACTIVE


class Effect(Struct, frozen=True, cache_hash=True):
    """`paralyzed (save ends)`, `ongoing 1d6 fire`, `drain`, `bless {+1d4 to hit} (concentration)`."""

    name: str
    grants: str = ""
    """Conditions and defense statements. Like a creature's, they are text, read under the rules in use."""
    lasts: Duration = UNTIL_ENDED
    drains: str | None = None
    """The type of the damage by which it lowers maximum hit points, or `all`."""
    failed_by: int = 0
    """It comes only if its save fails by so much."""
    at_zero: bool = False
    """It comes only if the hit drops its target, which is then stable."""
    stacks: int = 0
    """So many of it add up."""
    needs_advantage: bool = False
    """It comes only if the attack roll has advantage."""
    deepens: bool = False
    """A hit on a target that has it brings no save, and adds its ongoing damage once more."""

    def granting(self, more: str) -> "Effect":
        return replace(self, grants="; ".join(filter(None, (self.grants, more))))

    def __str__(self) -> str:
        words = [self.name]
        if self.name != self.grants:  # Ongoing damage is its own name.
            words = [self.name if _PLAIN_NAME.fullmatch(self.name) else f'"{self.name}"']
            if self.grants:
                words.append(f"{{{self.grants}}}")
        if self.lasts != UNTIL_ENDED:
            words.append(f"({self.lasts})")
        if self.failed_by:
            words.append(f"(failed by {self.failed_by})")
        if self.at_zero:
            words.append("(stable at 0)")
        if self.stacks:
            words.append(f"(stacks {self.stacks})")
        if self.needs_advantage:
            words.append("(with advantage)")
        if self.deepens:
            words.append("(deepens)")
        return " ".join(words)

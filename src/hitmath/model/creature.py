"""A creature: a target's numbers and defenses, and the actions that it can take."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import force_setattr

from hitmath import limits
from hitmath.errors import HitmathError, printable, quote, suggest
from hitmath.model.arguments import plain_names, whole_number
from hitmath.model.words import SAVE_SPELLINGS, SAVES

_LOWEST = {
    "ac": -limits.NUMBER,
    "touch_ac": -limits.NUMBER,
    "flat_footed_ac": -limits.NUMBER,
    "hp": -limits.NUMBER,
    "max_hp": 1,
    "temp_hp": 0,
    "nonlethal": 0,
    "death_failures": 0,
    "constitution": 0,
    "spell_level": 0,
    "initiative": -limits.NUMBER,
}
_NEVER_NONE = ("temp_hp", "nonlethal", "death_failures", "initiative")


class Boon(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A feature that changes spells. The first two kinds add `amount` to damage rolls."""

    kind: Literal[
        "each roll", "one roll", "highest damage", "reroll", "half on save", "half on miss",
        "more healing", "highest healing", "shared healing", "mark die",
    ]  # fmt: skip
    amount: int = 0
    """For healing, it comes on top of the slot's level. For a reroll, it is the most dice. A die has so many sides."""
    spells: tuple[str, ...] = ()
    """Those that it changes, if not all."""
    cantrips: bool = False
    """It changes only those."""
    type: str = ""
    """The damage that it changes, if not all."""


class Casting(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """One way in which a creature casts spells. Its slots are among its defenses: `slots 4/3/2`."""

    dc: int | None = None
    to_hit: int | None = None
    modifier: int | None = None
    """Of its casting ability."""
    caster_level: int | None = None
    spells: dict[str, str] = {}
    """Each by name, with clauses of its own: `level 3`, `2 uses`. With no uses and no `at will`, it takes a slot."""
    boons: tuple[Boon, ...] = ()

    def as_action(self, spell: str) -> str:
        """An action with just this text stands in for this way to cast the spell."""
        return f"{spell}, {self.spells[spell]}"


class Creature(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """Defenses and actions are text, read under the rules in use, since house rules can add words."""

    name: str = ""
    defenses: str = ""
    ac: int | None = None
    hp: int | None = None
    max_hp: int | None = None
    temp_hp: int = 0
    death_failures: int = 0
    saves: dict[str, int] = {}
    states: tuple[str, ...] = ()
    touch_ac: int | None = None
    flat_footed_ac: int | None = None
    nonlethal: int = 0
    """Nonlethal damage taken so far."""
    constitution: int | None = None
    """The score, which sets where a Pathfinder creature dies."""
    spell_level: int | None = None
    """Of the spell that it is concentrating on, for 3.5 and Pathfinder."""
    initiative: int = 0
    """Its bonus."""
    type: str = ""
    cr: float | None = None
    actions: dict[str, str] = {}
    """Each action that deals damage or brings a condition, by name, as a turn in hitmath's notation."""
    unread: tuple[str, ...] = ()
    """What its stat block prints and hitmath does not apply, besides the notes among its defenses."""
    casting: tuple[Casting, ...] = ()
    level: int | None = None
    """A character's."""
    row: Literal["front", "back"] = "front"
    """Where it stands in a forecast."""
    source: str = ""
    """Where it was read: a bestiary's name, `imported` or `statblock`."""

    def __post_init__(self) -> None:
        for field, lowest in _LOWEST.items():
            value = getattr(self, field)
            if not (type(value) is int and lowest <= value <= limits.NUMBER) and (
                value is not None or field in _NEVER_NONE
            ):
                force_setattr(self, field, whole_number(field, value, lowest))
        if self.max_hp is not None and self.hp is None:
            force_setattr(self, "hp", self.max_hp)
        if self.hp is not None and self.max_hp is not None and self.hp > self.max_hp:
            message = f"hp {self.hp} is above max_hp {self.max_hp}. Give a max_hp of at least {self.hp}."
            raise HitmathError(message, ("hp",), f"{self.hp} HP is above the maximum of {self.max_hp}.")
        if not (type(self.name) is type(self.type) is type(self.defenses) is str):
            raise HitmathError("name, type and defenses must be text.")
        if not isinstance(self.saves, dict) or not isinstance(self.actions, dict):
            raise HitmathError('saves and actions must be dicts, such as {"dex": 2}.')
        if self.name or self.type:
            force_setattr(self, "name", printable(self.name))
            force_setattr(self, "type", printable(self.type))
        if self.states != ():
            force_setattr(self, "states", plain_names("states", self.states))
        if self.saves:
            force_setattr(self, "saves", dict(map(_save, self.saves.items())))
        if not "".join(self.actions).isprintable():
            force_setattr(self, "actions", {printable(name): turn for name, turn in self.actions.items()})

    def save_bonus(self, save: str) -> int | None:
        """The bonus under that name, else under the other edition's name for it."""
        if save in self.saves:
            return self.saves[save]
        return next((bonus for name, bonus in self.saves.items() if SAVES[name] == SAVES[save]), None)


class Skipped(Struct, frozen=True):
    """A creature of a file that could not be read."""

    name: str
    message: str
    """Where it is, and why."""


def written_cr(cr: float | None) -> str:
    if cr is None:
        return ""
    return f"1/{1 / cr:.3g}" if 0 < cr < 1 else f"{cr:g}"


def _save(item: tuple[str, int]) -> tuple[str, int]:
    name, bonus = item
    if name not in SAVES and (name := SAVE_SPELLINGS.get(str(name).lower(), "")) == "":
        hint = suggest(str(item[0]), SAVES, f"Saves are {', '.join(SAVES)}.")
        raise HitmathError(f"Unknown save {quote(item[0])}. {hint}")
    return name, whole_number("A save's bonus", bonus, -limits.NUMBER)

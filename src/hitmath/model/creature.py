"""A creature: a target's numbers and defenses, and the actions that it can take."""

from msgspec import Struct
from msgspec.structs import force_setattr

from hitmath import limits
from hitmath.errors import HitmathError, printable, quote, suggest
from hitmath.model.words import SAVE_SPELLINGS, SAVES

_LOWEST = {
    "ac": -limits.NUMBER,
    "touch_ac": -limits.NUMBER,
    "hp": -limits.NUMBER,
    "max_hp": 1,
    "temp_hp": 0,
    "nonlethal": 0,
    "death_failures": 0,
    "constitution": 0,
    "spell_level": 0,
    "initiative": -limits.NUMBER,
}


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
    """Each damaging action by name, as a turn in hitmath's notation."""
    source: str = ""
    """Where it was read: a bestiary's name, `imported` or `statblock`."""

    def __post_init__(self) -> None:
        for field, lowest in _LOWEST.items():
            if (value := getattr(self, field)) is not None and (type(value) is not int or value or lowest > 0):
                check_number(field, value, lowest)
        if self.hp is not None and self.max_hp is not None and self.hp > self.max_hp:
            raise HitmathError(f"hp {self.hp} is above max_hp {self.max_hp}. Give a max_hp of at least {self.hp}.")
        if not isinstance(self.defenses, str) or isinstance(self.states, str):
            raise HitmathError("defenses must be text, and states a list of names.")
        force_setattr(self, "name", printable(self.name))
        force_setattr(self, "type", printable(self.type))
        if self.states != ():
            force_setattr(self, "states", tuple([" ".join(state.lower().split()) for state in self.states]))
        if not self.saves.keys() <= SAVES.keys():
            force_setattr(self, "saves", {_save_name(name): bonus for name, bonus in self.saves.items()})
        if not "".join(self.actions).isprintable():
            force_setattr(self, "actions", {printable(name): turn for name, turn in self.actions.items()})
        for bonus in self.saves.values():
            check_number("A save's bonus", bonus, -limits.NUMBER)

    def save_bonus(self, save: str) -> int | None:
        """The bonus under that name, else under the other edition's name for it."""
        if save in self.saves:
            return self.saves[save]
        return next((bonus for name, bonus in self.saves.items() if SAVES[name] == SAVES[save]), None)


def written_cr(cr: float | None) -> str:
    return "" if cr is None else f"1/{1 / cr:.3g}" if 0 < cr < 1 else f"{cr:g}"


def check_number(name: str, value: object, lowest: int, highest: int = limits.NUMBER) -> None:
    if type(value) is not int or not lowest <= value <= highest:
        raise HitmathError(f"{name} must be a whole number from {lowest:,} to {highest:,}.")


def _save_name(name: str) -> str:
    if name.lower() not in SAVE_SPELLINGS:
        raise HitmathError(f"Unknown save {quote(name)}. {suggest(name, SAVES, 'Saves are ' + ', '.join(SAVES) + '.')}")
    return SAVE_SPELLINGS[name.lower()]

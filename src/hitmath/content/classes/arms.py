"""A character's weapon attacks, with all that is always on them."""

import re

from msgspec.structs import replace

from hitmath.content import weapons
from hitmath.content.classes.hero import Hero, by_ability, clauses, plus, turn
from hitmath.content.classes.tables import at
from hitmath.errors import HitmathError, quote
from hitmath.model.character import Weapon

_MAGIC = re.compile(r"\+(\d{1,2}) +(.+)|(.+?),? +\+(\d{1,2})")
_DAMAGE = re.compile(r"\s*(\d{1,3}(?:d\d{1,3})?)(?:min(\d{1,3}))?\s*((?:[-+]\s*\d{1,3})?) +([a-z]+)\s*")
_FIGHTER_ATTACKS = {1: 1, 5: 2, 11: 3, 20: 4}
_MARTIAL_ARTS = ({1: 4, 5: 6, 11: 8, 17: 10}, {1: 6, 5: 8, 11: 10, 17: 12})
_BRUTAL_CRITICAL = {9: 1, 13: 2, 17: 3}


def martial_arts_die(hero: Hero) -> int:
    return at(hero.levels["monk"], _MARTIAL_ARTS[hero.revised])


def sneak_attack_dice(hero: Hero) -> int:
    return (hero.levels["rogue"] + 1) // 2 if hero.has("Sneak Attack") else 0


def carried(hero: Hero) -> list["Arm"]:
    """A character with no weapon has its fists."""
    listed = hero.first.weapons if hero.sheet.weapons is None else hero.sheet.weapons
    return [Arm(hero, one) for one in listed or (weapons.UNARMED,)]


class Arm:
    """One weapon, in this character's hands."""

    def __init__(self, hero: Hero, weapon: str | Weapon) -> None:
        self.hero = hero
        self.weapon = weapon = _from_text(weapon) if isinstance(weapon, str) else weapon
        self.name = weapon.name[:1].upper() + weapon.name[1:]
        self.kind, self.flat, self.least = _kind_of(weapon, hero.revised)
        self.properties = own = self.kind.properties
        self.ranged = "ranged" in own if weapon.ranged is None else weapon.ranged
        self.shoots = "ranged" in own or (self.ranged and "thrown" not in own)
        """It is a ranged weapon, and not a melee weapon that is thrown."""
        self.in_two_hands = "two-handed" in own or (weapon.two_handed and not self.ranged)
        self.ability = self._ability()
        self.modifier = hero.modifiers[self.ability]
        has_mastery = hero.has("Weapon Mastery") if weapon.mastery is None else weapon.mastery
        self.mastery = self.kind.mastery if has_mastery else ""

    @property
    def is_a_monks(self) -> bool:
        own = self.properties
        if not self.hero.has("Martial Arts") or self.shoots:
            return False
        if self.hero.revised:
            return bool(own & {"unarmed", "simple", "light"})
        is_shortsword = self.kind == weapons.find("shortsword", revised=False)
        return is_shortsword or (bool(own & {"unarmed", "simple"}) and "two-handed" not in own)

    @property
    def is_sneaky(self) -> bool:
        return self.shoots or "finesse" in self.properties

    @property
    def attacks(self) -> int:
        """How many the Attack action makes."""
        if "loading" in self.properties or not self.hero.has("Extra Attack"):
            return 1
        return max(2, at(self.hero.levels.get("fighter", 0), _FIGHTER_ATTACKS))

    def action(self, *more: str, count: int | None = None, price: str = "", forgone: int = 0) -> str:
        """The Attack action. `more` goes on each attack, and `price` on the first line."""
        line = self.line(*more, price, count=self.attacks if count is None else count, forgone=forgone)
        if self.mastery != "cleave" or self.ranged:
            return line
        return turn(line, self.line(*more, "if hit another", modified=False, forgone=forgone))

    def line(self, *more: str, count: int = 1, modified: bool = True, forgone: int = 0) -> str:
        """Without `modified`, only a penalty of its ability goes on the damage. `forgone` is of Sneak Attack dice."""
        hero, weapon = self.hero, self.weapon
        to_hit = self.modifier + weapon.bonus + weapon.to_hit + (hero.proficiency if weapon.proficient else 0)
        to_hit += 2 if self.shoots and "archery" in hero.styles else 0
        bonus = (self.modifier if modified else min(self.modifier, 0)) + weapon.bonus + self.flat
        duels = "dueling" in hero.styles and not (self.shoots or self.in_two_hands or "unarmed" in self.properties)
        is_force = "unarmed" in self.properties and hero.has("Empowered Strikes")
        line = clauses(
            f"{to_hit:+} to hit",
            f"{plus(self._rolled(), bonus + 2 if duels else bonus)} {'force' if is_force else self.kind.type}",
            *self._tags(),
            self._mastery(),
            *self._features(forgone),
            weapon.clauses,
            hero.sheet.clauses,
            *more,
        )
        return line if count == 1 else f"{count}x {line}"

    def _ability(self) -> str:
        if self.weapon.ability:
            return next(iter(by_ability({self.weapon.ability: 0}, self.weapon.name)))
        if "finesse" in self.properties or self.is_a_monks:
            return max(("str", "dex"), key=self.hero.modifiers.__getitem__)
        return "dex" if self.shoots else "str"

    def _dice(self) -> str:
        dice = self.kind.versatile if self.in_two_hands and self.kind.versatile else self.kind.dice
        count, _, sides = dice.partition("d")
        if self.is_a_monks and int(count) * int(sides or 1) < martial_arts_die(self.hero):
            return f"1d{martial_arts_die(self.hero)}"
        return dice

    def _rolled(self) -> str:
        dice, is_great = self._dice(), "two-handed" in self.properties or self.kind.versatile
        least = self.least
        if "great weapon fighting" in self.hero.styles and is_great and self.in_two_hands and not self.shoots:
            dice, least = (dice, max(least, 3)) if self.hero.revised else (f"{dice}ro<=2", least)
        return f"{dice}min{least}" if least else dice

    def _tags(self) -> list[str]:
        tags = ["ranged" if self.ranged else "melee", "weapon"]
        if self.weapon.bonus > 0 or ("unarmed" in self.properties and self.hero.has("Ki-Empowered Strikes")):
            tags.append("magic")
        if self.hero.revised and "heavy" in self.properties and self.hero.scores["dex" if self.shoots else "str"] < 13:
            tags.append("disadvantage")
        return tags

    def _mastery(self) -> str:
        if self.mastery == "graze" and self.modifier > 0:
            return f"graze {self.modifier}"
        if self.mastery == "topple":
            return f"topple DC {self.hero.dc(self.ability)}"
        return self.mastery if self.mastery in ("sap", "vex") else ""

    def _features(self, forgone: int) -> list[str]:
        hero, found = self.hero, []
        if hero.has("Improved Critical", "Superior Critical"):
            found.append("crit 18" if hero.has("Superior Critical") else "crit 19")
        if hero.has("Studied Attacks"):
            found.append("vex on miss")
        if hero.has("Brutal Critical") and not self.ranged and (sides := self._dice().partition("d")[2]):
            found.append(f"on crit {at(hero.levels['barbarian'], _BRUTAL_CRITICAL)}d{sides}")
        # SRD 5.1 asks for a melee weapon attack with a weapon, and 5.2 for a melee weapon or an Unarmed Strike.
        is_held = not self.ranged and "unarmed" not in self.properties
        if (hero.has("Improved Divine Smite") and is_held) or (hero.has("Radiant Strikes") and not self.shoots):
            found.append("on hit 1d8 radiant")
        if hero.has("Divine Strike"):
            found.append(f"once {at(hero.levels['cleric'], {8: 1, 14: 2})}d8 radiant")
        if hero.has("Precise Hunter"):
            found.append("advantage if hunter's mark")
        if hero.has("Colossus Slayer"):
            found += ["once 1d8", 'assumed "The target is taken to be wounded, for Colossus Slayer."']
        if self.is_sneaky and (dice := sneak_attack_dice(hero) - forgone) > 0:
            found += [f"sneak attack {dice}d6", 'assumed "An ally is taken to be near the target, for Sneak Attack."']
        if "savage attacker" in hero.options and "unarmed" not in self.properties and (hero.revised or not self.ranged):
            found.append("once best of 2")
        return found


def _from_text(text: str) -> Weapon:
    """`+1 longsword`, or `longsword +1`."""
    if magic := _MAGIC.fullmatch(text[:200].strip()):
        return Weapon(name=magic[2] or magic[3], bonus=int(magic[1] or magic[4]))
    return Weapon(name=text.strip())


def _kind_of(weapon: Weapon, revised: bool) -> tuple[weapons.WeaponKind, int, int]:
    """With any number that its own damage adds, and the least that each of its dice counts as."""
    if not weapon.damage:
        return weapons.find(weapon.base or weapon.name, revised), 0, 0
    if not (written := _DAMAGE.fullmatch(weapon.damage[:200].lower())):
        raise HitmathError(
            f'The damage of {quote(weapon.name)} is one roll and its type, such as "1d8 slashing", and not '
            f'{quote(weapon.damage)}. More goes in its clauses: "on hit 1d6 fire".'
        )
    base = weapons.find(weapon.base, revised) if weapon.base else weapons.lookup(weapon.name, revised)
    kind = replace(base or weapons.WeaponKind("", ""), dice=written[1], type=written[4])
    return (
        replace(kind, versatile=kind.versatile and kind.dice),
        int(written[3].replace(" ", "") or 0),
        int(written[2] or 0),
    )

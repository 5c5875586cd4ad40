"""Makes a creature of a character sheet."""

from collections.abc import Callable

from hitmath import limits
from hitmath.content.classes import magical, martial, spellbook
from hitmath.content.classes.arms import Arm, carried
from hitmath.content.classes.hero import Hero, by_ability, turn
from hitmath.content.classes.tables import ABILITIES, ARMOR, CLASSES, at
from hitmath.content.names import key
from hitmath.model.arguments import whole_number
from hitmath.model.character import Character
from hitmath.model.creature import Casting, Creature

SOURCE = "class"
_GIVERS: dict[str, Callable[[Hero, int, frozenset[str], Arm], None]] = {
    "barbarian": martial.barbarian,
    "bard": magical.bard,
    "cleric": magical.cleric,
    "druid": magical.druid,
    "fighter": martial.fighter,
    "monk": martial.monk,
    "paladin": martial.paladin,
    "ranger": martial.ranger,
    "rogue": martial.rogue,
    "sorcerer": magical.sorcerer,
    "warlock": magical.warlock,
}


def build(sheet: Character, revised: bool) -> Creature:
    """`revised` is true under the rules of 2024, and counts unless the sheet names its own."""
    hero = Hero(sheet, sheet.rules == "5e-2024" if sheet.rules else revised)
    arms = carried(hero)
    _weapon_actions(hero, arms)
    for name, level in hero.levels.items():
        if name in _GIVERS:
            _GIVERS[name](hero, level, hero.features[name], arms[0])
    hero.defenses += [feature.lower() for feature in ("Evasion", "Uncanny Dodge") if hero.has(feature)]
    if hero.has("Feral Instinct") or (hero.revised and hero.has("Remarkable Athlete")):
        hero.defenses.append("initiative advantage")
    slots = spellbook.give_slots(hero)
    casting = spellbook.casting_of(hero)
    martial.smites(hero, slots, arms[0])
    spellbook.give_actions(hero, casting, slots, arms[0])
    ac = _armor_class(hero, arms[0], casting) if sheet.ac is None else sheet.ac
    own = set(map(key, sheet.actions))
    hp = _hit_points(hero) if sheet.hp is None else whole_number("hp", sheet.hp, 1, limits.NUMBER)
    return Creature(
        name=sheet.name or ", ".join([f"{name.title()} {level}" for name, level in hero.levels.items()]),
        defenses="\n".join(filter(None, ("; ".join(hero.defenses), sheet.defenses))),
        ac=ac,
        hp=hp,
        max_hp=hp,
        saves=_saves(hero) | by_ability(sheet.saves, "saves"),
        states=("character",),
        initiative=_initiative(hero) if sheet.initiative is None else sheet.initiative,
        type="humanoid",
        actions={name: text for name, text in hero.actions.items() if not own or key(name) not in own} | sheet.actions,
        unread=tuple(dict.fromkeys((*sheet.unread, *hero.unread))),
        casting=casting,
        level=hero.level,
        row=sheet.row or hero.first.row,
        source=SOURCE,
    )


def _weapon_actions(hero: Hero, arms: list[Arm]) -> None:
    hero.actions["Attack"] = arms[0].action()
    for place, arm in enumerate(arms, 1):
        name = arm.name if hero.actions.get(arm.name, arm.line()) == arm.line() else f"{arm.name} {place}"
        if place > 1 and arm.attacks > 1:
            hero.actions[f"Attack ({name.lower()})"] = arm.action()
        hero.actions[name] = arm.line()
    if len(arms) > 1 and all("light" in arm.properties and (hero.revised or not arm.shoots) for arm in arms[:2]):
        main, off = arms[:2]
        timing = "" if "nick" in (main.mastery, off.mastery) else "bonus action"
        second = off.line(timing, modified="two weapon fighting" in hero.styles)
        hero.actions["Two Weapons"] = turn(main.action(), second)
        if "dueling" in hero.styles:
            hero.unread.append("Dueling: It is counted in Two Weapons too, where it does not belong.")


def _hit_points(hero: Hero) -> int:
    """The whole die at first level, and after that the SRD's fixed number."""
    con, die = hero.modifiers["con"], hero.first.hit_die
    each = [max(CLASSES[name].hit_die // 2 + 1 + con, 1) * level for name, level in hero.levels.items()]
    first = max(die + con, 1) - max(die // 2 + 1 + con, 1)
    return first + sum(each) + (hero.levels["sorcerer"] if hero.has("Draconic Resilience") else 0)


def _armor_class(hero: Hero, arm: Arm, casting: tuple[Casting, ...]) -> int:
    shield = 2 if hero.first.shield and not arm.in_two_hands else 0
    armor, modifiers = hero.first.armor, hero.modifiers
    dex = {"heavy": 0, "medium": min(modifiers["dex"], 2)}.get(armor, modifiers["dex"])
    ways = [at(hero.level, ARMOR[armor]) + dex + (1 if armor and "defense" in hero.styles else 0)]
    if "Unarmored Defense" in hero.features.get("barbarian", ()):
        ways.append(10 + modifiers["dex"] + modifiers["con"])
    if "Unarmored Defense" in hero.features.get("monk", ()):  # SRD: a monk's needs no shield.
        ways.append(10 + modifiers["dex"] + modifiers["wis"] - shield)
    if hero.has("Draconic Resilience"):
        ways.append(10 + modifiers["dex"] + (modifiers["cha"] if hero.revised else 3))
    if not armor and any("mage armor" in one.spells for one in casting) and 13 + modifiers["dex"] > max(ways):
        ways.append(13 + modifiers["dex"])
        hero.defenses.append('immunity ("mage armor")')
    return max(ways) + shield


def _saves(hero: Hero) -> dict[str, int]:
    proficient = set(ABILITIES if hero.has("Diamond Soul", "Disciplined Survivor") else hero.first.saves)
    if hero.has("Slippery Mind"):
        proficient |= {"wis", "cha"} if hero.revised else {"wis"}
    aura = hero.at_least_1("cha") if hero.has("Aura of Protection") else 0
    return {name: hero.modifiers[name] + aura + (hero.proficiency if name in proficient else 0) for name in ABILITIES}


def _initiative(hero: Hero) -> int:
    """Initiative is a Dexterity check, which two features of 2014 add half of the proficiency bonus to."""
    bonus = hero.modifiers["dex"]
    if "alert" in hero.options:
        bonus += hero.proficiency if hero.revised else 5
    if hero.has("Remarkable Athlete") and not hero.revised:
        return bonus + (hero.proficiency + 1) // 2
    return bonus + hero.proficiency // 2 if hero.has("Jack of All Trades") else bonus

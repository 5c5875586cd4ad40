"""The features of the classes that fight with spells, in the notation."""

from hitmath.content.classes.arms import Arm
from hitmath.content.classes.hero import Hero, clauses, plus, turn
from hitmath.content.classes.martial import Features, turning
from hitmath.content.classes.tables import at
from hitmath.content.shelf import BESTIARIES, open_shelf
from hitmath.model.areas import targets_in
from hitmath.text.notation.scanner import split_outside

_BEASTS = {2: "Wolf", 4: "Black Bear", 8: "Brown Bear"}


def bard(hero: Hero, level: int, has: Features, _: Arm) -> None:
    die = at(level, {1: 6, 5: 8, 10: 10, 15: 12})
    cost = hero.pool(hero.at_least_1("cha"), "inspiration", short_rest="Font of Inspiration" in has)
    if "Bardic Inspiration" in has:
        lasts = "1 hour" if hero.revised else "10 minutes"
        effect = f"inspired {{boost 1d{die}; save boost 1d{die}}} (one roll, {lasts})"
        hero.actions["Bardic Inspiration"] = f"always {effect}, ally, not itself, bonus action, {cost}"
    if "Superior Inspiration" in has:
        hero.defenses.append(f"recovers up to {2 if hero.revised else 1} inspiration (between fights)")
    if "Cutting Words" in has:
        hero.defenses.append(f"reaction cutting words {{+{die // 2} ac}} ({cost})")


def cleric(hero: Hero, level: int, has: Features, _: Arm) -> None:
    if "Channel Divinity" not in has:
        return
    actions, dc, wisdom = hero.actions, hero.dc("wis"), hero.modifiers["wis"]
    uses = at(level, {2: 2, 6: 3, 18: 4} if hero.revised else {2: 1, 6: 2, 18: 3})
    cost = hero.rested_pool(uses, "channel divinity")
    if "Turn Undead" in has:
        seared = f"{hero.at_least_1('wis')}d8 radiant" if "Sear Undead" in has else ""
        rating = at(level, {8: 1, 11: 2, 14: 3, 17: 4}) or "1/2"
        destroys = f"destroys cr {rating}" if "Destroy Undead" in has else ""
        actions["Turn Undead"] = clauses(turning(hero, dc, seared), "against undead", destroys, cost)
    if "Divine Spark" in has:
        dice = at(level, {2: 1, 7: 2, 13: 3, 18: 4})
        amount = plus(f"{dice}d8", wisdom)
        actions["Divine Spark"] = f"DC {dc} con half, {amount} radiant, ranged, magic, {cost}"
        actions["Divine Spark (mend)"] = (
            f"heal {8 * dice + wisdom if 'Supreme Healing' in has else amount}, ally, {cost}"
        )
    if "Preserve Life" in has:
        barred = "" if hero.revised else "not against undead and construct"
        actions["Preserve Life"] = clauses(f"heal {5 * level}", "to half", "ally", "up to 1 target", barred, cost)


def druid(hero: Hero, level: int, has: Features, _: Arm) -> None:
    if "Nature's Ward" in has:
        ward = "immunity (poisoned); resistance (cold)" if hero.revised else "immunity (poison, poisoned, disease)"
        hero.defenses.append(ward)
    if "Wild Shape" not in has:
        return
    uses = at(level, {2: 2, 6: 3, 17: 4}) if hero.revised else 2
    cost = "" if "Archdruid" in has and not hero.revised else hero.rested_pool(uses, "wild shape")
    beast = open_shelf(BESTIARIES[hero.revised])[_BEASTS[max(start for start in _BEASTS if start <= level)]]
    gained, timing = (level, "bonus action") if hero.revised else (beast.max_hp, "")
    lasts = f"{60 * (level // 2)} minutes" + (", until you drop" if hero.revised else ", while temp hp last")
    shape = f'temp hp {gained}, always wild shape ({lasts}), self, assumed "It is a {beast.name}."'
    hero.actions["Wild Shape"] = clauses(shape, timing, cost)
    hero.defenses.append("situation wild shape")
    lines = split_outside(beast.actions.get("Multiattack") or beast.actions["Bite"], ";")
    hero.actions["Beast Attack"] = turn(*[f"{line.strip()}, if wild shape" for line in lines])
    if "Land's Aid" in has:
        damage = f"{at(level, {3: 2, 10: 3, 14: 4})}d6 necrotic"
        area = f"{targets_in('sphere', 10)} targets"
        hero.actions["Land's Aid"] = f"DC {hero.dc('wis')} con half, {damage}, ranged, magic, {area}, {cost}"
    if "Nature's Sanctuary" in has and hero.revised:
        hero.actions["Nature's Sanctuary"] = f"always half cover (1 minute, until you drop), self, {cost}"


def sorcerer(hero: Hero, level: int, has: Features, _: Arm) -> None:
    if "Font of Magic" in has:
        hero.pool(level, "sorcery")
    if "Sorcerous Restoration" in has:
        terms = f"{level // 2} sorcery (short rest, once)" if hero.revised else "4 sorcery (short rest)"
        hero.defenses.append(f"recovers {terms} [sorcerous restoration]")
    if "Innate Sorcery" in has:
        effect, cost = "innate sorcery {advantage (spell)} (1 minute)", hero.pool(2, "innate sorcery")
        hero.actions["Innate Sorcery"] = f"always {effect}, self, bonus action, {cost}"
    if "Elemental Affinity" in has and hero.revised:
        hero.defenses.append("resistance (fire)")
    if "Draconic Presence" in has:
        hero.actions["Draconic Presence"] = (
            f"DC {hero.dc('cha')} wis, on fail frightened (concentration, 1 minute), immune on save, ranged, magic, "
            f"{targets_in('emanation', 60)} targets, costs 5 sorcery"
        )


def warlock(hero: Hero, level: int, has: Features, _: Arm) -> None:
    if "Dark One's Blessing" in has:
        hero.defenses.append(f"spoils {max(hero.modifiers['cha'] + level, 1)}")
    if "Dark One's Own Luck" in has:
        cost = hero.pool(hero.at_least_1("cha") if hero.revised else 1, "own luck", short_rest=not hero.revised)
        hero.defenses.append(f"save boost 1d10 ({cost})")
    if "Fiendish Resilience" in has:
        all_but_weapons = "resistance (fire/magic or silver); resistance (fire from spells)"
        hero.defenses.append("resistance (fire)" if hero.revised else all_but_weapons)

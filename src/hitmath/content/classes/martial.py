"""The features of the classes that fight with weapons, in the notation."""

from hitmath.content.classes.arms import Arm, carried, martial_arts_die
from hitmath.content.classes.hero import Hero, clauses, plus, turn
from hitmath.content.classes.tables import at
from hitmath.content.weapons import UNARMED
from hitmath.model.areas import targets_in

Features = frozenset[str]
ALSO_BONUS = "with bonus action"
_NEXT_TURN = "(until your next turn)"
_UNTIL_HURT = "(1 minute, until hurt)"
_ALL_BUT_FORCE = "resistance (all/force)"


def barbarian(hero: Hero, level: int, has: Features, arm: Arm) -> None:
    actions, bonus = hero.actions, at(level, {1: 2, 9: 3, 16: 4})
    reckless = ""
    if "Danger Sense" in has:
        blind = "" if hero.revised else " or blinded or deafened"
        hero.defenses.append(f"save advantage (dex) unless incapacitated{blind}")
    frenzy = f"once {bonus}d6 (if raging)" if "Frenzy" in has and hero.revised else ""
    attack = arm.action()
    if "Reckless Attack" in has and _is_strong(arm):
        reckless = f"always reckless {{attacked with advantage}} {_NEXT_TURN}, self"
        attack = arm.action("advantage", frenzy)
        actions["Reckless Attack"] = turn(reckless, attack)
        if "Brutal Strike" in has:
            brutal = arm.line(f"on hit {at(level, {9: 1, 17: 2})}d10", "no advantage", frenzy)
            actions["Brutal Strike"] = turn(reckless, arm.action("advantage", frenzy, count=arm.attacks - 1), brutal)
    if "Rage" in has:
        rage = _rage(hero, level, has, bonus)
        actions["Rage"] = clauses(rage, "bonus action")
        extra = ""
        if "Frenzy" in has and not hero.revised and not arm.ranged:
            actions["Frenzy"] = arm.line("bonus action", "if raging")
            extra = arm.line("advantage" if reckless else "", "bonus action", "if raging")
        # The frenzy's attack comes before the rage, so that the turn which begins the rage has none.
        opening = turn(reckless, extra, clauses(rage, "bonus action")) if reckless else clauses(rage, ALSO_BONUS)
        actions["Raging Attack"] = turn(opening, attack)
    if "Intimidating Presence" in has:
        actions["Intimidating Presence"] = (
            f"DC {hero.dc('str')} wis or frightened (save ends, 1 minute), bonus action, 1 use, ranged, "
            f"{targets_in('emanation', 30)} targets"
            if hero.revised
            else f"DC {hero.dc('cha')} wis, on fail frightened (until your next turn ends), immune on save, ranged"
        )
    if "Retaliation" in has and not arm.ranged:
        actions["Retaliation"] = arm.line("as a reaction")
        hero.defenses.append("reaction when damaged: Retaliation")


def _is_strong(arm: Arm) -> bool:
    return arm.ability == "str" and (arm.hero.revised or not arm.ranged)


def _rage_damage(hero: Hero, bonus: int) -> list[str]:
    """A defense can tell weapons apart only by their reach, so the first of each reach speaks for the rest."""
    found, arms = [], carried(hero)
    for reach, ranged in (("melee", False), ("ranged", True)):
        strong = [_is_strong(arm) for arm in arms if arm.ranged == ranged] or [not ranged]
        if strong[0]:
            found.append(f"+{bonus} damage ({reach} weapon)")
        if len(set(strong)) > 1:
            hero.unread.append(f"Rage: Its damage goes on all {reach} weapons or none, as suits the first of them.")
    return found


def _rage(hero: Hero, level: int, has: Features, bonus: int) -> str:
    """The benefits hang on the state, so that a barbarian who is simply said to be raging has them."""
    benefits = ["resistance (bludgeoning, piercing, slashing)", "save advantage (str)", *_rage_damage(hero, bonus)]
    if "Relentless Rage" in has:
        benefits.append(f"relentless rage {2 * level if hero.revised else 1}")
    clears = "ends charmed and frightened" if "Mindless Rage" in has and hero.revised else ""
    if "Mindless Rage" in has:
        benefits.append("immunity (charmed, frightened)")
    hero.defenses += [f"{benefit} if raging" for benefit in benefits]
    uses = at(level, {1: 2, 3: 3, 6: 4, 12: 5, 17: 6})
    give = hero.rested_pool if hero.revised else hero.pool
    cost = "" if level == 20 and not hero.revised else give(uses, "rage")
    if "Persistent Rage" in has:
        hero.defenses.append("persistent rage")
        if hero.revised:
            hero.defenses.append(f"recovers up to {uses} rage (between fights, once) [persistent rage]")
    return clauses(f"always raging ({'10 minutes' if hero.revised else '1 minute'})", "self", cost, clears)


def fighter(hero: Hero, level: int, has: Features, arm: Arm) -> None:
    if "Second Wind" in has:
        uses = at(level, {1: 2, 4: 3, 10: 4}) if hero.revised else 1
        cost = hero.rested_pool(uses, "second wind")
        hero.actions["Second Wind"] = f"heal 1d10+{level}, self, bonus action, {cost}"
    if "Action Surge" in has:
        cost = hero.pool(at(level, {2: 1, 17: 2}), "action surge", short_rest=True)
        surge = arm.line("free action", cost, count=arm.attacks)
        hero.actions |= {"Action Surge": surge, "Surging Attack": turn(arm.action(), surge)}
    if "Indomitable" in has:
        cost = hero.pool(at(level, {9: 1, 13: 2, 17: 3}), "indomitable")
        hero.defenses.append(f"save reroll {level} ({cost})" if hero.revised else f"save reroll ({cost})")
    if "Heroic Warrior" in has:
        hero.defenses += ["pool 1 heroic inspiration (each turn)", "save reroll (costs 1 heroic inspiration)"]
    if "Survivor" in has:
        hero.defenses.append(f"rally {5 + hero.modifiers['con']}")
        if hero.revised:
            hero.defenses.append("defy death 18")


def monk(hero: Hero, level: int, has: Features, arm: Arm) -> None:
    actions, fist, die = hero.actions, Arm(hero, UNARMED), martial_arts_die(hero)
    points, dc = "focus" if hero.revised else "ki", hero.dc("wis")
    cost = hero.pool(level, points, short_rest=True) if level >= 2 else ""
    has_strike = "Martial Arts" in has and (arm.is_a_monks or hero.revised)

    def whole_turn(*more: str, flurry: bool) -> str:
        strike = fist.line(*more, "bonus action", "otherwise" if flurry else "") if has_strike else ""
        topple = f"DC {dc} dex or prone" if "Open Hand Technique" in has else ""
        blows = fist.line(*more, topple, "bonus action", cost, count=3 if "Heightened Focus" in has else 2)
        return turn(arm.action(*more), blows if flurry else "", strike)

    actions["Attack"] = whole_turn(flurry=False)
    if "Flurry of Blows" in has:
        actions["Flurry of Blows"] = whole_turn(flurry=True)
    if "Stunning Strike" in has and (arm.is_a_monks if hero.revised else not arm.ranged):
        terms = f"{_NEXT_TURN} ({cost}, once)" if hero.revised else f"(until your next turn ends) ({cost})"
        actions["Stunning Strike"] = whole_turn(f"DC {dc} con or stunned {terms}", flurry="Flurry of Blows" in has)
    if "Patient Defense" in has:
        shielded = f"temp hp 2d{die}" if "Heightened Focus" in has else ""
        actions["Patient Defense"] = clauses("always dodging", shielded, "self", "bonus action", cost)
    if "Wholeness of Body" in has:
        actions["Wholeness of Body"] = (
            f"heal max({plus(f'1d{die}', hero.modifiers['wis'])},1), self, bonus action, "
            f"{hero.pool(hero.at_least_1('wis'), 'wholeness of body')}"
            if hero.revised
            else f"heal {3 * level}, self, 1 use"
        )
    if "Quivering Palm" in has:
        _quivering_palm(hero, fist, dc)
    _monks_defenses(hero, level, has, cost)


def _quivering_palm(hero: Hero, fist: Arm, dc: int) -> None:
    cost = "costs 4 focus" if hero.revised else "costs 3 ki"
    begun = f"always vibrating, if hit, melee, {cost}"
    hero.actions["Quivering Palm"] = turn(fist.action(), begun)
    if hero.revised:
        ending = f"DC {dc} con half, 10d12 force"
    else:
        ending = f'10d10 necrotic, always DC {dc} con or dead, hazard, assumed "A target that drops to 0 dies."'
    hero.actions["End Vibrations"] = f"{ending}, if vibrating; ends vibrating, hazard, likewise"


def _monks_defenses(hero: Hero, level: int, has: Features, cost: str) -> None:
    if has & {"Deflect Missiles", "Deflect Attacks"}:
        what = "all from attacks" if "Deflect Energy" in has else "bludgeoning, piercing and slashing from attacks"
        name, what = ("attacks", what) if hero.revised else ("missiles", "all from ranged weapons")
        hero.defenses.append(
            f"reaction deflect {name} {{subtract {max(5 + hero.modifiers['dex'] + level, 1)} ({what})}}"
        )
    if "Uncanny Metabolism" in has:
        hero.defenses.append(f"recovers {level} focus (between fights, once) [uncanny metabolism]")
    if "Perfect Focus" in has:
        hero.defenses.append("recovers up to 4 focus (between fights)")
    if "Perfect Self" in has:
        hero.defenses.append("recovers up to 4 ki (between fights)")
    if "Stillness of Mind" in has:
        hero.actions["Stillness of Mind"] = "ends charmed and frightened, self"
    for condition in ("charmed", "frightened", "poisoned") if "Self-Restoration" in has else ():
        hero.actions[f"Self-Restoration ({condition})"] = f"ends {condition}, self, free action"
    if "Purity of Body" in has:
        hero.defenses.append("immunity (poison, poisoned, disease)")
    if has & {"Diamond Soul", "Disciplined Survivor"}:
        hero.defenses.append(f"save reroll ({cost})")
    if "Empty Body" in has:
        hero.actions["Empty Body"] = f"always empty body {{invisible; {_ALL_BUT_FORCE}}} (1 minute), self, costs 4 ki"
    if "Superior Defense" in has:
        effect = f"superior defense {{{_ALL_BUT_FORCE}}} (1 minute, until you drop)"
        hero.actions["Superior Defense"] = f"always {effect}, self, free action, costs 3 focus"


def rogue(hero: Hero, level: int, has: Features, arm: Arm) -> None:
    dc = hero.dc("dex")
    strikes: dict[str, tuple[int, str]] = {}
    if "Steady Aim" in has:
        aim = "always steady aim {advantage} (one roll, until your next turn), self"
        hero.actions["Steady Aim"] = turn(clauses(aim, ALSO_BONUS), arm.action())
    if "Cunning Strike" in has:
        strikes |= {"poison": (1, "con or poisoned (save ends, 1 minute)"), "trip": (1, "dex or prone")}
    if "Devious Strikes" in has:
        strikes["obscure"] = 3, "dex or blinded (until its next turn ends)"
    for name, (dice, effect) in strikes.items() if arm.is_sneaky else ():
        size = 'assumed "The target is taken to be Large or smaller."' if name == "trip" else ""
        hero.actions[f"Cunning Strike ({name})"] = arm.action(f"DC {dc} {effect} (if sneak attack)", size, forgone=dice)
    if "Stroke of Luck" in has:
        hero.actions["Stroke of Luck"] = arm.action("boost 20 (1 use)")
    if "Elusive" in has:
        hero.defenses.append("denies advantage unless incapacitated")


def paladin(hero: Hero, level: int, has: Features, arm: Arm) -> None:
    actions, charisma, dc = hero.actions, hero.at_least_1("cha"), hero.dc("cha")
    if "Lay on Hands" in has:
        _lay_on_hands(hero, 5 * level, "Restoring Touch" in has)
    if "Divine Health" in has:
        hero.defenses.append("immunity (disease)")
    _auras(hero, level, has)
    if "Channel Divinity" in has:
        cost = "costs 1 channel divinity"
        if hero.revised or "Channel Divinity" not in hero.features.get("cleric", ()):  # SRD 5.1, Multiclassing.
            hero.rested_pool(at(level, {3: 2, 11: 3}) if hero.revised else 1, "channel divinity")
        if "Sacred Weapon" in has:
            blessing = f"+{charisma} to hit (weapon); magic attacks (weapon)"
            actions["Sacred Weapon"] = (
                f"always sacred weapon {{+{charisma} to hit (melee weapon)}} (10 minutes), self, free action, "
                f"with attacks, {cost}"
                if hero.revised
                else f"always sacred weapon {{{blessing}}} (1 minute), self, {cost}"
            )
        if "Turn the Unholy" in has:
            actions["Turn the Unholy"] = clauses(turning(hero, dc), "against fiend or undead", cost)
        if "Abjure Foes" in has:
            actions["Abjure Foes"] = (
                f"DC {dc} wis or frightened {_UNTIL_HURT}, ranged, magic, {charisma} targets, {cost}"
            )
    if "Holy Nimbus" in has:
        timing, lasts = ("bonus action", "10 minutes") if hero.revised else ("", "1 minute")
        damage = hero.modifiers["cha"] + hero.proficiency if hero.revised else 10
        cost, count = hero.pool(1, "holy nimbus"), targets_in("emanation", 30)
        actions["Holy Nimbus"] = clauses(f"always holy nimbus ({lasts}), self", timing, cost)
        actions["Nimbus Light"] = f"{damage} radiant, hazard, magic, free action, if holy nimbus, {count} targets"


def _auras(hero: Hero, level: int, has: Features) -> None:
    """Its own saves already hold the bonus, so it is immune to the effect that it gives."""
    wards = {"Aura of Devotion": "immunity (charmed)", "Aura of Courage": "immunity (frightened)"}
    grants = [ward for feature, ward in wards.items() if feature in has]
    hero.defenses += [f"{ward} unless {'incapacitated' if hero.revised else 'unconscious'}" for ward in grants]
    if "Aura of Protection" in has:
        hero.defenses.append('immunity ("aura of protection")')
        bonus = f"+{hero.at_least_1('cha')} to saves"
        effect = f"aura of protection {{{turn(bonus, *grants)}}} (until you drop)"
        hero.actions["Aura of Protection"] = (
            f"always {effect}, ally, free action, {targets_in('emanation', 30 if level >= 18 else 10)} targets, "
            'assumed "An ally who enters its aura stays there."'
        )


def turning(hero: Hero, dc: int, damage: str = "") -> str:
    """A creature that must flee does not fight, which is all that counts with no map."""
    turned = "turned {frightened; incapacitated}" if hero.revised else "turned {incapacitated}"
    save = f"DC {dc} wis, {damage}, on fail" if damage else f"DC {dc} wis or"
    lasts = "(1 minute, until hurt, until you drop)" if hero.revised else _UNTIL_HURT
    return f"{save} {turned} {lasts}, ranged, magic, {targets_in('emanation', 30)} targets"


def _lay_on_hands(hero: Hero, size: int, restores: bool) -> None:
    hero.pool(size, "lay on hands")
    terms = "bonus action" if hero.revised else "not against undead and construct"
    hero.actions["Lay on Hands"] = f"heal {size}, ally, {terms}, costs {size} lay on hands"
    for amount in dict.fromkeys((size // 2, 5, 1)):
        if amount < size:
            hero.actions[f"Lay on Hands ({amount})"] = f"heal {amount}, ally, {terms}, costs {amount} lay on hands"
    cured = ("blinded", "charmed", "deafened", "frightened", "paralyzed", "stunned") if restores else ()
    for condition in ("poisoned", *cured):
        hero.actions[f"Lay on Hands ({condition})"] = f"ends {condition}, ally, {terms}, costs 5 lay on hands"


def smites(hero: Hero, slots: list[int], arm: Arm) -> None:
    """`slots` are the levels that it has. 2014 smites on any hit, for at most 5d8, and 2024 once a turn."""
    if not hero.has("Divine Smite", "Paladin's Smite") or arm.ranged or not slots:
        return
    free = hero.pool(1, "free smite") if hero.revised else ""

    def smiting(levels: list[int]) -> str:
        prices = [(level if hero.revised else min(level, 4), f"costs slot {level}") for level in levels]
        if free and 1 in levels:
            prices.insert(levels.index(1), (1, free))
        first, *others = [
            f"{level + dice}d8 magic radiant ({clauses(cost, foes)})"
            for level, cost in prices
            for dice, foes in ((2, "against fiend or undead"), (1, ""))
        ]
        rest = [f"else {other}" for other in others]
        return arm.action(f"once {first}", *rest, ALSO_BONUS) if hero.revised else arm.action(f"on hit {first}", *rest)

    hero.actions["Smite"] = smiting(sorted(slots, reverse=True))
    for level in slots if len(slots) > 1 else ():
        hero.actions[f"Smite (level {level})"] = smiting([level])


def ranger(hero: Hero, level: int, has: Features, arm: Arm) -> None:
    actions, uses = hero.actions, hero.at_least_1("wis")
    if "Volley" in has and arm.ranged:
        actions["Volley"] = arm.line(f"{targets_in('radius', 10)} targets")
    if "Tireless" in has:
        amount = f"max({plus('1d8', hero.modifiers['wis'])},1)"
        actions["Tireless"] = f"temp hp {amount}, self, {hero.pool(uses, 'tireless')}"
    if "Nature's Veil" in has:
        cost = hero.pool(uses, "veil")
        actions["Nature's Veil"] = f"always invisible (until your next turn ends), self, bonus action, {cost}"
    if "Feral Senses" in has and hero.revised:
        hero.defenses.append("sees invisible")
    if "Foe Slayer" in has and not hero.revised and hero.modifiers["wis"] > 0:
        note = 'assumed "The target is taken to be a favored enemy."'
        actions["Foe Slayer"] = arm.action(f"once {hero.modifiers['wis']}", note)
    if "Superior Hunter's Defense" in has:
        hero.defenses.append("reaction superior defense {resistance (all)}")

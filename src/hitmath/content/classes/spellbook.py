"""A character's slots and spells, the features that change them, and the turns that are made of them."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from hitmath.content import casts, spells
from hitmath.content.boons import improved
from hitmath.content.classes.arms import Arm
from hitmath.content.classes.hero import Hero, clauses, turn
from hitmath.content.classes.tables import ARCANA, CLASSES, EVOCATIONS, PACT_LEVEL, PACT_SLOTS, SLOTS, SPELLS, at
from hitmath.content.names import choices, key
from hitmath.errors import HitmathError, quote
from hitmath.model.creature import Boon, Casting
from hitmath.text.notation.attack import parse_turn

_SHIELD = "reaction shield {+5 ac} (until its next turn)"
_PRICE = re.compile(r"(?i)at will|\d+ uses?|costs [^,]+")


def give_slots(hero: Hero) -> list[int]:
    """Return the levels of which it has any."""
    level, pact = _caster_level(hero), hero.levels.get("warlock", 0)
    counts = [count for steps in SLOTS if (count := at(level, steps))]
    if counts:
        hero.defenses.append(f"slots {'/'.join(map(str, counts))}")
    for feature, name in (("Arcane Recovery", "wizard"), ("Natural Recovery", "druid")):
        if hero.has(feature):
            amount = (hero.levels[name] + 1) // 2
            hero.defenses.append(f"recovers {amount} slot levels (short rest, once) [{feature.lower()}]")
    levels = list(range(1, len(counts) + 1))
    if pact:
        highest = at(pact, PACT_LEVEL)
        hero.defenses.append(f"slots {'0/' * (highest - 1)}{at(pact, PACT_SLOTS)} (short rest)")
        if hero.has("Magical Cunning", "Eldritch Master"):
            count = at(pact, PACT_SLOTS) if hero.has("Eldritch Master") else (at(pact, PACT_SLOTS) + 1) // 2
            hero.defenses.append(f"recovers {count} slot {highest} (between fights, once) [pact magic]")
        if highest in levels:
            hero.unread.append("Pact Magic: Its slots join the others of their level, and need a long rest.")
        levels = sorted({*levels, highest})
    return levels


def _caster_level(hero: Hero) -> int:
    """The row of the slot table. SRD 5.1 rounds half a class down only where several classes cast."""
    first = 1 if hero.revised else 2
    full = [level for name, level in hero.levels.items() if CLASSES[name].slots == "full"]
    half = [level for name, level in hero.levels.items() if CLASSES[name].slots == "half" and level >= first]
    if hero.revised or len(full + half) == 1:
        return sum(full) + sum([(level + 1) // 2 for level in half])
    return sum(full) + sum([level // 2 for level in half])


def ready_made(hero: Hero, name: str) -> list[str]:
    """The spells of one of its classes, as a sheet lists them."""
    level, year, other = hero.levels[name], *(("2024", "2014") if hero.revised else ("2014", "2024"))
    if CLASSES[name].slots == "half" and level == 1 and not hero.revised:
        return []
    taken = [one for start, names in SPELLS.get(name, {}).items() if start <= level for one in names.split(", ")]
    if "Mystic Arcanum" in hero.features[name]:
        taken += [f"{spell}, 1 use" for start, spell in ARCANA.items() if start <= level]
    return [spell.removesuffix(f" ({year})") for spell in taken if not spell.endswith(f"({other})")]


def casting_of(hero: Hero) -> tuple[Casting, ...]:
    """One for each class that casts, the highest first. A sheet's spell goes to the first that would have it."""
    casters = sorted([name for name in hero.levels if CLASSES[name].casts_with], key=lambda name: -hero.levels[name])
    lists = {name: ready_made(hero, name) for name in casters}
    if hero.sheet.spells is not None:
        usual, lists = lists, {name: [] for name in casters or [""]}
        for written in hero.sheet.spells:
            _spell(hero, name := written.partition(",")[0])
            owners = [caster for caster, listed in usual.items() if name.strip().lower() in listed]
            lists[next(iter([*owners, *lists]))].append(written)
    if hero.sheet.cantrip and not any(lists.values()):
        lists[next(iter(casters), "")] = [hero.sheet.cantrip]
    found = [one for name, listed in lists.items() if listed for one in _castings(hero, name, listed)]
    own = next((own for one in found for name, own in one.spells.items() if name == "shield"), None)
    if own is not None:
        price = found_price[0].lower() if (found_price := _PRICE.search(own)) else "costs slot 1"
        hero.defenses.append(_SHIELD if price == "at will" else f"{_SHIELD} ({price})")
    return tuple(found)


def _castings(hero: Hero, name: str, listed: list[str]) -> list[Casting]:
    """A spell that it casts in two ways, as with a slot and once for free, needs a second casting."""
    ability = CLASSES[name].casts_with if name else max(("int", "wis", "cha"), key=hero.modifiers.__getitem__)
    if not name:
        hero.unread.append(f"Spells: No class of its casts, so they are taken to use {ability}.")
    ways: list[dict[str, str]] = []
    for written in dict.fromkeys(listed):
        spell, _, own = written.partition(",")
        spell = spell.strip().lower()
        if all(spell in way for way in ways):
            ways.append({})
        next(way for way in ways if spell not in way)[spell] = own.strip()
    dc, boons = hero.dc(ability), tuple(_boons(hero, name))
    casting = Casting(dc=dc, to_hit=dc - 8, modifier=hero.modifiers[ability], caster_level=hero.level, boons=boons)
    return [replace(casting, spells=way) for way in ways]


def _boons(hero: Hero, name: str) -> Iterator[Boon]:
    """Some features change any spell, and some only those of their own class."""
    own, modifiers = hero.features.get(name, frozenset()), hero.modifiers
    if "agonizing blast" in hero.options:
        yield Boon("each roll", modifiers["cha"], spells=("eldritch blast",))
    if own & {"Blessed Strikes", "Elemental Fury"}:
        yield Boon("each roll", modifiers["wis"], cantrips=True)
    if "Empowered Evocation" in own:
        yield Boon("one roll", modifiers["int"], spells=EVOCATIONS[hero.revised])
    if hero.has("Elemental Affinity"):
        yield Boon("one roll", modifiers["cha"], type="fire")
    if hero.has("Potent Cantrip"):
        yield Boon("half on save", cantrips=True)
        yield from [Boon("half on miss", cantrips=True)] if hero.revised else ()
    if hero.has("Foe Slayer") and hero.revised:
        yield Boon("mark die", 10, spells=("hunters mark",))
    if hero.has("Supreme Healing"):
        yield Boon("highest healing")
    if hero.has("Disciple of Life"):
        yield Boon("more healing", 2)
    if hero.has("Blessed Healer"):
        yield Boon("shared healing", 2)


def _spell(hero: Hero, name: str) -> spells.Spell:
    edition = spells.EDITIONS[hero.revised]
    if spell := spells.in_any_edition(name.strip(), edition):
        return spell
    near = spells.nearest(name, edition)
    hint = f"Did you mean {choices(near)}?" if near else "Write one that is not in the SRD among the actions."
    raise HitmathError(f"No spell is named {quote(name.strip())}. {hint}")


class _Caster:
    """Writes out the spells that named turns are made of."""

    def __init__(self, hero: Hero, castings: tuple[Casting, ...]) -> None:
        self.hero, self.castings = hero, castings

    def knows(self, name: str) -> bool:
        return any(key(name) in map(key, one.spells) for one in self.castings)

    def cast(self, name: str, *more: str, boon: Boon | None = None, **fields: Any) -> str:
        """With `more` on its first line. `fields` are those of its `Cast`."""
        spell = _spell(self.hero, name)
        casting = next((one for one in self.castings if key(name) in map(key, one.spells)), self.castings[0])
        numbers = {"dc": casting.dc, "modifier": casting.modifier, "caster_level": casting.caster_level}
        cast = replace(casts.Cast(spell=spell, level=spell.level, to_hit=f"{casting.to_hit:+} to hit"), **numbers)
        first, *rest = casts.lines(replace(cast, **fields))
        plain = parse_turn(turn(clauses(*first, *more), *[clauses(*line) for line in rest]))
        return str(improved(plain, spell, spell.level, (*casting.boons, boon) if boon else casting.boons))


def give_actions(hero: Hero, castings: tuple[Casting, ...], slots: list[int], arm: Arm) -> None:
    caster, actions, sheet = _Caster(hero, castings), hero.actions, hero.sheet
    if sheet.cantrip and _spell(hero, sheet.cantrip).level:
        raise HitmathError(f"cantrip names {quote(sheet.cantrip)}, which is no cantrip.")
    # A sheet that lists its weapons and not its cantrip, or lacks its class's cantrip, attacks with its weapon.
    usual = hero.first.cantrip if sheet.weapons is None or sheet.spells is not None else ""
    cantrip = usual if sheet.cantrip is None and caster.knows(usual) else sheet.cantrip
    if cantrip:
        actions["Attack"] = caster.cast(cantrip)
    if hero.has("Hurl Through Hell"):
        _hurl_through_hell(hero)
    _marked_attacks(caster, slots, arm)
    if castings and hero.has("Metamagic"):
        _metamagic(caster)
    if castings and hero.has("Divine Intervention") and hero.revised:
        actions["Divine Intervention"] = caster.cast("flame strike", hero.pool(1, "divine intervention"))
    if castings:
        _wizardry(caster)


def _marked_attacks(caster: _Caster, slots: list[int], arm: Arm) -> None:
    hero, lowest = caster.hero, min(slots, default=0)

    def mark(name: str, cost: str = f"costs slot {lowest}", level: int = lowest) -> str:
        return caster.cast(name, cost, level=level, timing="with bonus action", if_needed=True)

    if caster.knows("hunter's mark") and hero.has("Favored Enemy"):
        cost = hero.pool(at(hero.levels["ranger"], {1: 2, 5: 3, 9: 4, 13: 5, 17: 6}), "favored enemy")
        hero.actions["Marked Attack"] = turn(mark("hunter's mark", cost, 1), arm.action())
    elif caster.knows("hunter's mark") and slots:
        hero.actions["Marked Attack"] = turn(mark("hunter's mark"), arm.action())
    if caster.knows("hex") and slots:
        hero.actions["Cursed Attack"] = turn(mark("hex"), hero.actions["Attack"])


def _hurl_through_hell(hero: Hero) -> None:
    away = "incapacitated (until your next turn ends)"
    hurl = f"DC {hero.dc('cha')} cha, 8d10 psychic, on fail {away}" if hero.revised else f"10d10 psychic, always {away}"
    unhurt = f"DC {hero.dc('cha')} cha, on fail {away}" if hero.revised else f"always {away}"
    cost = hero.pool(1, "hurl through hell")
    hero.actions["Hurl Through Hell"] = turn(
        hero.actions["Attack"],
        clauses(hurl, "hazard, magic, if hit, not against fiend", cost),
        clauses(unhurt, "magic, if hit, otherwise", cost),
    )


def _metamagic(caster: _Caster) -> None:
    """A line has one price, so the points go on a line of their own before the spell."""
    hero, actions = caster.hero, caster.hero.actions
    if name := next(filter(caster.knows, ("fireball", "shatter", "burning hands")), ""):
        slot = f"costs slot {_spell(hero, name).level}"
        twisted = f'always metamagic (this turn), self, assumed "The spell is {name}."'
        empowered = caster.cast(name, slot, "likewise", boon=Boon("reroll", hero.at_least_1("cha")))
        actions["Empowered Spell"] = turn(f"{twisted}, costs 1 sorcery", empowered)
        quickened = caster.cast(name, slot, "likewise", "bonus action")
        actions["Quickened Spell"] = turn(f"{twisted}, costs 2 sorcery", quickened, actions["Attack"])


def _wizardry(caster: _Caster) -> None:
    hero, actions = caster.hero, caster.hero.actions

    def free(name: str, *more: str, boon: Boon | None = None) -> str:
        return caster.cast(name, *more, f'assumed "The spell is {name}."', boon=boon)

    if hero.has("Overchannel"):
        actions["Overchannel"] = free("cone of cold", "1 use", "costs slot 5", boon=Boon("highest damage"))
    if hero.has("Spell Mastery"):
        actions |= {"Spell Mastery (1)": free("magic missile"), "Spell Mastery (2)": free("scorching ray")}
    if hero.has("Signature Spells"):
        for place, name in enumerate(("fireball", "lightning bolt"), 1):
            actions[f"Signature Spell ({place})"] = free(name, hero.pool(1, f"signature {name}", short_rest=True))

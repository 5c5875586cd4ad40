"""Player characters of Foundry's dnd5e system. Their numbers are worked out as the system does it."""

import re
from collections.abc import Iterator

from hitmath.errors import HitmathError, listed
from hitmath.model.character import Character
from hitmath.text.readers.block import ABILITIES, Block
from hitmath.text.readers.character_draft import Draft, plain
from hitmath.text.readers.foundry_actors import ATTACK_TAGS, FoundryActor
from hitmath.text.readers.foundry_documents import Fields, name_of, subtype, system_of, type_of
from hitmath.text.readers.foundry_effects import active_effects, apply_effects, apply_enchantments, effects_of
from hitmath.text.readers.foundry_formulas import split, total
from hitmath.text.readers.foundry_gear import add_feature, add_item, add_spells, add_weapon
from hitmath.text.readers.values import dig, items, mapping, text_of, whole

_STYLES = ("archery", "defense", "dueling", "great weapon fighting", "protection", "two-weapon fighting")
_ALL_DAY = 8 * 60 * 60
"""Seconds. An effect that lasts so long, as Armor of Shadows does, is taken to be kept up."""
_CLASS_OWN = ("", "channelDivinity", "ki")
_OFFENSE = re.compile(r"bonuses\.[mr]wak|weaponCriticalThreshold|meleeCriticalDamageDice|roll\.mode")
_IDLE = re.compile(r"flags\.dnd5e\.(halfling\w+|reliableTalent|observantFeat)|movement|senses")
_STYLE_BONUSES = {("rwak", "attack"): "archery", ("mwak", "damage"): "dueling"}


def read(document: Fields, owned: list[Fields], place: str) -> Block:
    draft, classes = Draft(), _classes(document, owned)
    levels = {_identifier(one): whole(system_of(one).get("levels"), "A class's levels") or 1 for one in classes}
    proficiency = 2 + (sum(levels.values()) - 1) // 4
    for item in owned:
        lasting = [effect for effect in effects_of(item) if not _is_passing_enchantment(effect)]
        if type_of(item) != "spell":
            draft.unread += apply_enchantments({**item, "effects": lasting})
            passing = [one for one in effects_of(item) if one not in lasting and one.get("origin")]
            on = [name_of(one) for one in passing if one.get("type") == "enchantment" and not one.get("disabled")]
            draft.unread += [f"{name} on {name_of(item)} is left off" for name in on if "Martial Arts" not in name]
    draft.unread += apply_effects(document, list(_lasting_effects(document, owned, draft)))
    actor = FoundryActor(document, owned, proficiency)
    actor.data |= _roll_data(owned, levels)
    if missing := [name for short, name in ABILITIES.items() if short not in actor.modifiers]:
        raise HitmathError(f"It is a player character with no score for {listed(missing)}.")
    for item in owned:
        _add(draft, item, actor)
    add_spells(draft, actor, classes)
    sheet = Character(
        name=name_of(document),
        classes="",
        subclasses=_subclasses(owned),
        rules="5e-2024" if actor.is_revised else "5e-2014",
        abilities={name: actor.data[f"abilities.{name}.value"] for name in ABILITIES},
        ac=actor.armor_class(),
        hp=_hit_points(actor, classes, draft),
        saves=actor.saves(),
        initiative=actor.initiative() + _half_proficiency(actor),
    )
    draft.defenses += [*actor.defenses(), *actor.lines, *_bonuses(actor, draft)]
    return draft.block(place, levels, sheet)


def _classes(document: Fields, owned: list[Fields]) -> list[Fields]:
    first = dig(system_of(document), "details.originalClass")
    return sorted((item for item in owned if type_of(item) == "class"), key=lambda item: item.get("_id") != first)


def _identifier(item: Fields) -> str:
    return text_of(system_of(item).get("identifier")) or _slug(name_of(item))


def _slug(name: str) -> str:
    return "-".join(re.findall(r"\w+", plain(name).replace("'", "")))


def _subclasses(owned: list[Fields]) -> dict[str, str]:
    found = [item for item in owned if type_of(item) == "subclass"]
    return {text_of(system_of(item).get("classIdentifier")): plain(name_of(item)) for item in found}


def _advancements(item: Fields, kind: str) -> list[Fields]:
    stored = system_of(item).get("advancement")
    return [one for one in (stored.values() if isinstance(stored, dict) else items(stored)) if dig(one, "type") == kind]


def _roll_data(owned: list[Fields], levels: dict[str, int]) -> dict[str, int]:
    """What its formulas may refer to, besides its abilities."""
    data: dict[str, int] = {f"classes.{name}.levels": level for name, level in levels.items()}
    data["details.level"] = whole_level = sum(levels.values())
    for item in owned:
        owner = text_of(system_of(item).get("classIdentifier")) or _identifier(item)
        for one in _advancements(item, "ScaleValue"):
            steps = mapping(dig(one, "configuration.scale"), "A scale")
            reached = [steps[str(at)] for at in range(min(levels.get(owner, whole_level), 20) + 1) if str(at) in steps]
            if reached:
                name = text_of(dig(one, "configuration.identifier")) or _slug(text_of(one.get("title")))
                path, step = f"scale.{_identifier(item)}.{name}", mapping(reached[-1], "A scale's step")
                parts = {
                    path: step.get("value"),
                    f"{path}.number": step.get("number"),
                    f"{path}.faces": step.get("faces"),
                }
                data |= {key: value for key, value in parts.items() if type(value) is int}
    return data


def _is_passing_enchantment(effect: Fields) -> bool:
    """A spell's, such as Shillelagh, or the die of Martial Arts, which the class gives anyway."""
    by_spell = plain(name_of(effect)).startswith(("true strike", "shillelagh"))
    return by_spell or _is_timed(effect) or "@scale.monk" in str(effect.get("changes"))


def _is_timed(effect: Fields) -> bool:
    seconds = whole(dig(effect, "duration.seconds"), "An effect's duration") or 0
    return bool(0 < seconds < _ALL_DAY or dig(effect, "duration.rounds") or dig(effect, "duration.turns"))


def _lasting_effects(document: Fields, owned: list[Fields], draft: Draft) -> Iterator[Fields]:
    """Not a rage or a spell that was on at the export, nor the changes that the character's class will make."""
    sources = {id(effect): item for item in owned for effect in items(item.get("effects"))}
    by_id = {f"Item.{text_of(item.get('_id'))}": item for item in owned}
    for effect in active_effects(document, owned):
        origin = ".".join(text_of(effect.get("origin")).split(".")[-2:])
        source = sources.get(id(effect)) or by_id.get(origin, {})
        if (
            _is_timed(effect)
            or effect.get("statuses")
            or type_of(source) == "spell"
            or plain(name_of(source)) == "rage"
        ):
            draft.unread.append(f"{name_of(effect)} was on when it was exported, and is left off")
            continue
        played = _is_class_own(source) or plain(name_of(source)) == "savage attacks"
        changes = [
            change
            for change in items(effect.get("changes") or dig(effect, "system.changes"))
            for key in [text_of(dig(change, "key"))]
            if not (_IDLE.search(key) or (played and _OFFENSE.search(key)))
        ]
        yield {"name": name_of(effect), "changes": changes}


def _is_style(item: Fields) -> bool:
    name = plain(name_of(item))
    named = name in _STYLES or name.startswith("fighting style:")
    return type_of(item) == "feat" and (named or dig(system_of(item), "type.subtype") == "fightingStyle")


def _is_class_own(item: Fields) -> bool:
    system = system_of(item)
    own = subtype(system) == "class" and text_of(dig(system, "type.subtype")) in _CLASS_OWN
    return type_of(item) == "feat" and own and not _is_style(item)


def _add(draft: Draft, item: Fields, actor: FoundryActor) -> None:
    if _is_style(item):
        draft.add_style(name_of(item))
    elif _is_class_own(item):
        if not dig(item, "flags.dnd5e.advancementOrigin"):
            draft.features.append(name_of(item))
    elif type_of(item) == "feat":
        add_feature(draft, item, actor)
    elif type_of(item) == "weapon":
        add_weapon(draft, item, actor)
    elif type_of(item) in ("equipment", "consumable"):
        add_item(draft, item, actor)


def _hit_points(actor: FoundryActor, classes: list[Fields], draft: Draft) -> int | None:
    """A stored maximum overrides the classes' own. Each level gives at least 1."""
    if stored := whole(dig(actor.system, "attributes.hp.max"), "The maximum HP"):
        return stored
    gains = []
    for item in classes:
        die = text_of(dig(system_of(item), "hd.denomination") or system_of(item).get("hitDice"))
        sides = whole(die.removeprefix("d"), "A hit die") or 0
        for one in _advancements(item, "HitPoints")[:1]:
            for taken in map(text_of, mapping(one.get("value"), "The hit points by level").values()):
                rolled = {"max": sides, "avg": sides // 2 + 1}.get(taken) or whole(taken, "A level's hit points") or 0
                gains.append(max(rolled + actor.modifiers["con"], 1))
    if not gains:
        draft.unread.append("The file gives no hit points, so it has those of its class")
        return None
    each, once = (actor.bonus("its hit points", f"attributes.hp.bonuses.{kind}") for kind in ("level", "overall"))
    return sum(gains) + each * actor.data["details.level"] + once


def _half_proficiency(actor: FoundryActor) -> int:
    """In 2014 two features add it to initiative, as to any Dexterity check."""
    if actor.is_revised:
        return 0
    if actor.flag("remarkableAthlete"):
        return (actor.data["prof"] + 1) // 2
    return actor.data["prof"] // 2 if actor.flag("jackOfAllTrades") else 0


def _bonuses(actor: FoundryActor, draft: Draft) -> Iterator[str]:
    """What it adds to every attack of a kind, but for the 2 that its fighting style will add."""
    for key, tags in ATTACK_TAGS.items():
        for to, words in (("attack", "to hit"), ("damage", "damage")):
            formula = actor.text(f"bonuses.{key}.{to}")
            if (found := split(formula, actor.data)) is None or (found[0] and to == "damage"):
                draft.unread.append(f"A bonus of {formula} to {tags} {to} is not applied")
                continue
            styled = _STYLE_BONUSES.get((key, to)) in draft.styles and found[1] >= 2
            if number := found[1] - 2 if styled else found[1]:
                yield f"{number:+} {words} ({tags})"
    for name in ABILITIES:
        if mode := total(actor.text(f"abilities.{name}.save.roll.mode"), {}):
            yield f"save {'advantage' if mode > 0 else 'disadvantage'} ({name})"
    if level := whole(dig(actor.system, "attributes.exhaustion"), "Exhaustion"):
        draft.unread.append(f"Its exhaustion {level} is left off. Give it as a state")
    if actor.flag("elvenAccuracy"):
        draft.add_option("elven accuracy")
    if actor.flag("halflingLucky") and "luck" not in draft.options:
        draft.add_option("lucky")

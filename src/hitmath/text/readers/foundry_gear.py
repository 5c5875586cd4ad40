"""A Foundry character's weapons, spells, feats and magic items, as entries of its sheet."""

from msgspec.structs import replace

from hitmath.model.attack import write_uses
from hitmath.model.character import Weapon
from hitmath.model.words import TYPES
from hitmath.text.readers.block import ABILITIES
from hitmath.text.readers.character_draft import Draft, plain
from hitmath.text.readers.foundry_actors import FoundryActor
from hitmath.text.readers.foundry_documents import (
    TAGS,
    Fields,
    magical_bonus,
    name_of,
    properties,
    subtype,
    system_of,
    type_of,
)
from hitmath.text.readers.foundry_formulas import split, total
from hitmath.text.readers.foundry_rolls import Activity, FoundryRoll, activities
from hitmath.text.readers.values import dig, items, text_of

_BASES = {
    "lightcrossbow": "light crossbow",
    "heavycrossbow": "heavy crossbow",
    "handcrossbow": "hand crossbow",
    "lighthammer": "light hammer",
    "warpick": "war pick",
}
_CATEGORIES = {"simpleM": "sim", "simpleR": "sim", "martialM": "mar", "martialR": "mar"}


def add_weapon(draft: Draft, item: Fields, actor: FoundryActor) -> None:
    """The actor's own bonuses are left out: they are among its defenses."""
    system, name = system_of(item), name_of(item)
    if plain(name).startswith("unarmed strike") and not magical_bonus(system):
        return
    found = list(activities(item, actor.without_bonuses()).values())
    shielded = any(subtype(system_of(one)) == "shield" and system_of(one).get("equipped") for one in actor.owned)
    base = text_of(dig(system, "type.baseItem") or system.get("baseItem"))
    weapon = Weapon(
        name=name,
        base=_BASES.get(base, base),
        bonus=total(magical_bonus(system), actor.data) or 0,
        two_handed="ver" in properties(system) and not shielded and "dueling" not in draft.styles,
        proficient=_is_proficient(system, base, actor),
        mastery=base in items(dig(actor.system, "traits.weaponProf.mastery.value")),
        clauses=", ".join(tag for key, tag in TAGS.items() if key in properties(system)),
    )
    attack = next((one for one in found if one.kind == "attack"), None)
    rolled = attack and _as_rolled(weapon, attack)
    if not attack or not (rolled or base):
        draft.unread.append(f"The weapon {name} is left out: its attack could not be worked out")
        return
    draft.add_weapon(rolled or weapon, not (shielded and "two" in properties(system)), attack.data["mod"])
    if not rolled:
        draft.unread.append(f"The damage of {name} could not be worked out, and is taken to be a {weapon.base}'s")
    elif len(found) > 1 or ("mgc" in properties(system) and not weapon.bonus):
        draft.unread.append(f"Of {name}, only the attack is played")


def _as_rolled(weapon: Weapon, attack: Activity) -> Weapon | None:
    """With what Foundry rolls, less the modifier and bonuses that a sheet adds by itself."""
    rolls, to_hit = attack.damage("twoHanded" if weapon.two_handed else ""), attack.to_hit()
    if to_hit is None or not rolls or not all(map(_is_plain, rolls)):
        return None
    terms, number = split(rolls[0].formula, {}) or ("", 0)
    if not terms or "-" in terms:
        return None
    (dice, *more), kind = terms.replace("+", " ").split(), rolls[0].types[0]
    added = attack.data["mod"] + weapon.bonus
    clauses = [*(f"on hit {one} {kind}" for one in more), *(f"on hit {roll}" for roll in rolls[1:])]
    clauses += [f"on crit {roll}" for roll in attack.critical_damage() if _is_plain(roll)]
    if (threshold := attack.critical_threshold()) < 20:
        clauses.append(f"crit {threshold}")
    chosen = attack.text("ability") or attack.text("attack.ability")
    chosen = attack.actor.text("attributes.spellcasting") if chosen == "spellcasting" else chosen
    return replace(
        weapon,
        damage=f"{dice}{number - added:+} {kind}" if number != added else f"{dice} {kind}",
        to_hit=to_hit - added - (0 if attack.item.get("proficient") == 0 else attack.data["prof"]),
        ability=chosen if chosen in ABILITIES else "",
        ranged=attack.ranged,
        clauses=", ".join(filter(None, (weapon.clauses, *clauses))),
    )


def _is_plain(roll: FoundryRoll) -> bool:
    return "?" not in roll.formula and len(roll.types) == 1 and roll.types[0] in TYPES


def _is_proficient(weapon: Fields, base: str, actor: FoundryActor) -> bool:
    if weapon.get("proficient") is not None:
        return bool(weapon["proficient"])
    known = [text_of(one).strip('"') for one in items(dig(actor.system, "traits.weaponProf.value"))]
    return subtype(weapon) == "natural" or base in known or _CATEGORIES.get(subtype(weapon)) in known


def add_feature(draft: Draft, item: Fields, actor: FoundryActor) -> None:
    """One that is a save against damage, as a breath weapon is, becomes an action."""
    found = [one for one in activities(item, actor).values() if one.kind == "save"]
    uses = total(text_of(dig(system_of(item), "uses.max")), actor.data)
    if uses and found and len({_save_line(one) for one in found}) == 1 and (line := _save_line(found[0])):
        draft.actions[name_of(item)] = f"{line}, {write_uses(uses)}"
    else:
        draft.add_option(name_of(item))


def _save_line(save: Activity) -> str:
    rolls, abilities = save.damage(), items(dig(save.fields, "save.ability"))
    if not (save.dc() and len(abilities) == len(rolls) == 1 and _is_plain(rolls[0])):
        return ""
    outcome = "half" if save.text("damage.onSave") in ("", "half") else "negates"
    area = ", 2 targets" if save.text("target.template.type") else ""
    return f"DC {save.dc()} {text_of(abilities[0])} {outcome}, {rolls[0]}{area}"


def add_item(draft: Draft, item: Fields, actor: FoundryActor) -> None:
    """What a magic item does by itself is in the actor's numbers. What it does when it is used is not."""
    system = system_of(item)
    if "mgc" in properties(system) or text_of(system.get("rarity")):
        usable = any(one.text("activation.type") or one.kind == "cast" for one in activities(item, actor).values())
        passive = items(item.get("effects")) or magical_bonus(system, "armor.magicalBonus")
        if usable or not passive:
            draft.unread.append(f"{'Using ' if usable else ''}{name_of(item)} is not played")


def add_spells(draft: Draft, actor: FoundryActor, classes: list[Fields]) -> None:
    """Those that it has prepared. A class that knows its spells may have none marked, and then has them all."""
    spells = [one for one in actor.owned if type_of(one) == "spell" and not dig(one, "flags.dnd5e.cachedFor")]
    marking = {_owner(one) for one in spells if system_of(one).get("level") and _preparation(one) == "prepared"}
    casting = {text_of(dig(system_of(one), "spellcasting.ability")) for one in classes} - {""}
    for spell in spells:
        system, state = system_of(spell), _preparation(spell)
        if state == "unprepared" and system.get("level") and _owner(spell) in marking:
            continue
        found = list(activities(spell, actor).values())
        count = total(text_of(dig(system, "uses.max")), actor.data) or 0
        ability = _casting_ability(spell, actor, classes)
        own = {ability} != casting or actor.text("bonuses.spell.dc").strip("+0")
        clauses = _own_numbers({one.kind for one in found}, ability, actor) if own else []
        damage = next((str(roll) for one in found for roll in one.damage()), "")
        if count or state in ("innate", "atwill"):
            draft.add_spell(name_of(spell), clauses, write_uses(count) if count else "at will")
        if state not in ("innate", "atwill") and (casting or not count):
            draft.add_spell(name_of(spell), clauses, cantrip_damage="" if system.get("level") else damage)


def _owner(spell: Fields) -> str:
    return text_of(system_of(spell).get("sourceClass"))


def _preparation(spell: Fields) -> str:
    """Version 5.1 split `preparation` into `method` and `prepared`, where 2 is always."""
    system = system_of(spell)
    mode = text_of(system.get("method") or dig(system, "preparation.mode"))
    marked = system.get("prepared", dig(system, "preparation.prepared"))
    if mode in ("innate", "atwill", "always"):
        return mode
    if marked == 2 or (mode == "pact" and "method" not in system):
        return "always"
    return "prepared" if marked else "unprepared"


def _casting_ability(spell: Fields, actor: FoundryActor, classes: list[Fields]) -> str:
    owners = [system_of(one) for one in classes if system_of(one).get("identifier") == _owner(spell)]
    by_class = text_of(dig(owners[0], "spellcasting.ability")) if owners else ""
    return text_of(system_of(spell).get("ability")) or by_class or actor.text("attributes.spellcasting")


def _own_numbers(kinds: set[str], ability: str, actor: FoundryActor) -> list[str]:
    if ability not in actor.modifiers:
        return []
    modifier = actor.modifiers[ability]
    clauses = {
        "save": f"DC {actor.data[f'abilities.{ability}.dc']}",
        "attack": f"{modifier + actor.data['prof']:+} to hit",
        "heal": f"modifier {modifier}",
    }
    return [clause for kind, clause in clauses.items() if kind in kinds]

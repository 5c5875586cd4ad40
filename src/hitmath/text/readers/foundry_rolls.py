"""Works out the attack bonus, damage and DC of a Foundry item's activity, as the dnd5e system does."""

import re
from typing import NamedTuple

from hitmath.text.readers.block import ABILITIES
from hitmath.text.readers.foundry_actors import FoundryActor
from hitmath.text.readers.foundry_documents import Fields, magical_bonus, properties, subtype, system_of, type_of
from hitmath.text.readers.foundry_formulas import RollData, add, by_type, simplify, split, total
from hitmath.text.readers.values import dig, items, mapping, text_of, whole

_HEALING = ("healing", "temphp")
_SIDES = (4, 6, 8, 10, 12, 20, 100)


class FoundryRoll(NamedTuple):
    formula: str
    """`?` if it cannot be worked out, which no parser takes for a number."""
    types: tuple[str, ...]
    """It is one of these."""

    def __str__(self) -> str:
        return f"{self.formula} {' or '.join(self.types)}".strip()


def rolls_of(formula: str, types: tuple[str, ...], data: RollData) -> list[FoundryRoll]:
    parts = by_type(formula.replace(f"[{types[0]}]", "") if len(types) == 1 else formula).items()
    return [FoundryRoll(simplify(part, data) or "?", (kind,) if kind else types) for kind, part in parts if part]


def printed(rolls: list[FoundryRoll]) -> str:
    return f"{' damage plus '.join(map(str, rolls)) or '?'} damage"


class Activity:
    """One thing that an item can do. Each number is None if it cannot be worked out."""

    def __init__(self, fields: Fields, item: Fields, actor: FoundryActor) -> None:
        self.fields, self.item, self.actor = fields, system_of(item), actor
        self.kind, self.weapon = text_of(fields.get("type")), type_of(item) == "weapon"
        self.ranged = (
            self.text("attack.type.value") or ("ranged" if subtype(self.item)[-1:] == "R" else "")
        ) == "ranged"
        self.spell = self.text("attack.type.classification") == "spell"
        self.data = actor.data | {"mod": max(actor.data.get(f"abilities.{name}.mod", 0) for name in self._abilities())}

    def text(self, path: str) -> str:
        return text_of(dig(self.fields, path))

    def to_hit(self) -> int | None:
        if self.kind != "attack":
            return None
        if dig(self.fields, "attack.flat"):
            return total(self.text("attack.bonus"), self.data)
        proficiency = "" if self.weapon and self.item.get("proficient") == 0 else "@prof"
        own = total(add(self.text("attack.bonus"), "@mod", proficiency, magical_bonus(self.item)), self.data)
        shared = split(self._actor_bonus("attack"), self.data)  # Its dice are among the actor's modifiers.
        return None if own is None or shared is None else own + shared[1]

    def save_abilities(self) -> list[str]:
        return [ABILITIES.get(name, "?") for name in map(text_of, items(dig(self.fields, "save.ability")))]

    def dc(self) -> int | None:
        """Of its save, or of its check."""
        path = "check.dc" if self.kind == "check" else "save.dc"
        ability = self.text(f"{path}.calculation").removeprefix("initial")
        return total(f"@abilities.{ability}.dc" if ability else self.text(f"{path}.formula"), self.data) or None

    def healing(self) -> str | None:
        return simplify(_formula(self.fields.get("healing")) or "?", self.data)

    def damage(self, mode: str = "") -> list[FoundryRoll]:
        """`mode` is one of Foundry's attack modes, such as `twoHanded`."""
        parts = [(_formula(part), _types(part)) for part in items(dig(self.fields, "damage.parts"))]
        if self.kind == "attack" and dig(self.fields, "damage.includeBase") is not False and (base := self._base(mode)):
            parts.insert(0, (base, _types(dig(self.item, "damage.base"))))
        elif parts and mode == "twoHanded" and self.text("damage.versatile"):
            parts[0] = (self.text("damage.versatile"), parts[0][1])
        parts = [(formula, types) for formula, types in parts if formula and set(types).isdisjoint(_HEALING)]
        if parts:
            bonuses = (self.text("damage.bonus"), text_of(self.item.get("damageBonus")))
            parts[0] = (add(parts[0][0], *bonuses, self._actor_bonus("damage", mode)), parts[0][1])
        return [roll for formula, types in parts for roll in rolls_of(formula, types, self.data)]

    def critical_threshold(self) -> int:
        stored = (self.text("attack.critical.threshold"), self.weapon and self.actor.flag("weaponCriticalThreshold"))
        return min(filter(None, (whole(value, "The critical threshold") for value in stored)), default=20)

    def critical_damage(self) -> list[FoundryRoll]:
        """What a critical hit adds to the doubled dice. It is not doubled itself."""
        if not (rolls := self.damage()):
            return []
        formula, die = self.text("damage.critical.bonus"), re.match(r"\d+(d\d+)", rolls[0].formula)
        if die and self.weapon and not (self.ranged or self.spell):
            extra = whole(self.actor.flag("meleeCriticalDamageDice"), "The extra critical dice")
            formula = add(formula, f"{extra}{die[1]}" if extra else "")
        return rolls_of(formula, rolls[0].types, self.data)

    def _actor_bonus(self, to: str, mode: str = "") -> str:
        ranged = self.ranged or mode.startswith(("thrown", "ranged"))
        key = ("r" if ranged else "m") + ("sak" if self.spell else "wak")
        return self.actor.text(f"bonuses.{key}.{to}") if self.kind == "attack" else ""

    def _base(self, mode: str) -> str:
        """The weapon's own damage. Dice get the ability modifier, and a fixed number does not."""
        base = mapping(dig(self.item, "damage.base"), "The base damage")
        if base and mode == "twoHanded" and "ver" in properties(self.item):
            sides = whole(base.get("denomination"), "The denomination of its dice") or 0
            stepped = {"number": base.get("number"), "denomination": next((n for n in _SIDES if n > sides), sides)}
            stated = mapping(dig(self.item, "damage.versatile"), "The versatile damage")
            base = stepped | {key: value for key, value in stated.items() if value}
        formula = _formula(base)
        if not (formula and self.weapon):
            return formula
        bare = (self.spell and subtype(self.item) == "natural") or (mode.endswith("offhand") and self.data["mod"] >= 0)
        adds = re.search(r"(?<![a-z])d[\d(]", formula, re.IGNORECASE) and not bare and "@mod" not in formula
        return add(formula, "@mod" if adds else "", magical_bonus(self.item))

    def _abilities(self) -> list[str]:
        """Its `@mod` is that of the best of these."""
        if chosen := dig(self.fields, "ability") or dig(self.fields, "attack.ability"):
            return [text_of(chosen)]  # It may be "none", which has no modifier.
        if self.kind == "save":
            chosen = self.text("save.dc.calculation").removeprefix("initial")
            return [chosen or text_of(items(dig(self.fields, "save.ability"))[:1])]
        if self.kind != "attack" or self.spell:
            return ["spellcasting" if self.spell else "none"]
        kind = subtype(self.item) if self.weapon else ""
        if self.weapon and ("fin" in properties(self.item) or kind == "natural"):
            return ["str", "dex"]
        return [{"M": "str", "R": "dex"}.get(kind[-1:], "dex" if self.ranged else "str")]


def activities(item: Fields, actor: FoundryActor) -> dict[str, Activity]:
    system = system_of(item)
    if "activities" in system or dig(system, "damage.base"):
        stored = mapping(system.get("activities"), "activities")
        if type_of(item) == "weapon":
            stored = _implied_attack(system, stored) or stored
    else:
        stored = _old_activities(item, actor)
    return {key: Activity(mapping(fields, "An activity"), item, actor) for key, fields in stored.items()}


def _implied_attack(weapon: Fields, stored: Fields) -> Fields | None:
    """A weapon that has damage, and no way to be used, is taken to attack with it."""
    if any(dig(one, "activation.type") or dig(one, "type") in ("attack", "save") for one in stored.values()):
        return None
    if _formula(dig(weapon, "damage.base")) and len(stored) <= 1:
        return {next(iter(stored), ""): {"type": "attack", "implied": True}}
    if len(stored) == 1 and dig(only := next(iter(stored.values())), "damage.parts"):
        return {next(iter(stored)): {**only, "type": "attack", "implied": True}}
    return None


def _formula(part: object) -> str:
    if dig(part, "custom.enabled"):
        return text_of(dig(part, "custom.formula"))
    number, sides = (whole(dig(part, field), f"The {field} of its dice") for field in ("number", "denomination"))
    return add(f"{number}d{sides}" if number and sides else "", text_of(dig(part, "bonus")))


def _types(part: object) -> tuple[str, ...]:
    return tuple(filter(None, map(text_of, items(dig(part, "types")))))


def _old_activities(document: Fields, actor: FoundryActor) -> dict[str, Fields]:
    """Before version 4, an item had one action and one save, spread over its own fields."""
    item = system_of(document)
    action = text_of(item.get("actionType"))
    parts = [part for part in items(dig(item, "damage.parts")) if isinstance(part, list) and part]
    if implied := bool(parts and not action and type_of(document) == "weapon"):
        action = "rwak" if subtype(item).endswith("R") else "mwak"
    ability = _old_ability(item, action, actor)
    damage = {
        "parts": [{"bonus": part[0], "types": part[1:2]} for part in parts],
        "bonus": magical_bonus(item),
        "versatile": dig(item, "damage.versatile"),
        "critical": {"bonus": dig(item, "critical.damage")},
    }
    common = {"ability": ability, "activation": item.get("activation")}
    found: dict[str, Fields] = {}
    if action.endswith("ak"):
        kind = {"value": "ranged" if action[0] == "r" else "melee", "classification": "spell" if "s" in action else ""}
        bonus = item.get("attackBonus") or dig(item, "attack.bonus")
        attack = {"bonus": bonus, "flat": dig(item, "attack.flat"), "type": kind, "critical": item.get("critical")}
        found["attack"] = common | {"type": "attack", "attack": attack, "damage": damage, "implied": implied}
    if dig(item, "save.ability"):
        scaling = text_of(dig(item, "save.scaling"))
        # Version 3, which has `attack`, takes a spellcasting DC from the item's own ability.
        casting = ability if "attack" in item and ability in ABILITIES else "spellcasting"
        dc = {"calculation": {"flat": "", "spell": casting}.get(scaling, scaling), "formula": dig(item, "save.dc")}
        save = {"ability": dig(item, "save.ability"), "dc": dc}
        found["save"] = common | {"type": "save", "save": save, "damage": {} if found else damage}
    return found or {"": common | {"type": "damage", "damage": damage}}


def _old_ability(item: Fields, action: str, actor: FoundryActor) -> str:
    if item.get("ability"):
        return text_of(item["ability"])
    if "fin" in properties(item):
        return max(("str", "dex"), key=lambda name: actor.modifiers.get(name, 0))
    casting = actor.text("attributes.spellcasting") or "int"
    by_action = {"mwak": "str", "rwak": "dex", "msak": casting, "rsak": casting}
    return {"M": "str", "R": "dex"}.get(subtype(item)[-1:]) or by_action.get(action, "none")

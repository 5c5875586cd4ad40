"""Writes a Foundry item as a stat block would print it, by working out enrichers such as `[[/attack]]`."""

import re
from collections.abc import Mapping
from typing import Any, TypeAlias

from hitmath.model.words import TYPES
from hitmath.readers.block import ABILITIES, Entry
from hitmath.readers.markup import paragraphs
from hitmath.readers.values import dig, items, mapping, text_of, whole

RollData: TypeAlias = dict[str, int]
"""What each `@reference` in a formula stands for."""
Fields: TypeAlias = Mapping[str, Any]

_ENRICHER = re.compile(r"\[\[(/?\w+) ?((?:[^\[\]]|\[\w{1,20}\]){0,200})\]\](?:\{([^{}]{0,100})\})?")
_LINK = re.compile(r"[@&]\w+\[([^\[\]]{0,200})\](?:\{([^{}]{0,100})\})?")
_SECRET = re.compile(r'<section[^<>]{0,80}class="secret"[^<>]{0,80}>')
_TERM = re.compile(r"([+-]{0,4})(\d{0,4}d\d{1,4}|\d{1,6}(?:\*-?\d{1,6})?)(?=[+-]|$)")
_MENDS = {
    r"Attack:\+": "Attack: +",
    r"to hit,, (?=\d)": "to hit, reach ",
    r"damage damage": "damage",
    r"(?<=[\w)])\n+(?=[A-Z])": ".\n",
    r"^(?=[+-]\d+(?:,| \())": "Melee Attack Roll: ",
}
_SECTIONS = {"reaction": "reactions"} | dict.fromkeys(("action", "bonus", "legendary", "mythic"), "actions")


def system_of(document: Fields) -> Fields:
    return mapping(document.get("system") or document.get("data"), "system")


def simplify(formula: str, data: RollData) -> str | None:
    """`2d6 + 4` for `2d6 + @mod + 1`. None if it is more than a sum of dice and numbers."""
    text = re.sub(r"@([\w.]+)", lambda name: str(data.get(name[1], "?")), formula).replace(" ", "")
    if _TERM.sub("", text).strip("+"):
        return None
    dice, number = [], 0
    for signs, term in _TERM.findall(text):
        negative = signs.count("-") % 2
        if "d" in term:
            dice.append(f"{'+-'[negative]} {term}")
        else:
            left, _, right = term.partition("*")
            number += int(left) * int(right or 1) * (-1) ** negative
    if not dice:
        return str(number)
    return " ".join(dice + [f"{'+-'[number < 0]} {abs(number)}"] * bool(number)).removeprefix("+ ")


def total(formula: str, data: RollData) -> int | None:
    text = simplify(formula, data)
    return None if text is None or "d" in text else int(text)


class Item:
    """A weapon or a feature. What cannot be worked out is written `?`, which no parser takes for a number."""

    def __init__(self, item: Fields, actor: Fields, data: RollData, names: Mapping[str, str]) -> None:
        self.name, self.weapon = text_of(item.get("name")), item.get("type") == "weapon"
        self.system, self.actor, self.data, self.names = system_of(item), actor, data, names
        stored = mapping(self.system.get("activities"), "activities")
        self.activities = {key: mapping(value, "An activity") for key, value in stored.items()}
        if "activities" not in self.system:
            self.activities = {"": _old_activity(self.system)}
        self.properties = self.system.get("properties") or []
        if isinstance(self.properties, Mapping):
            self.properties = [name for name, on in self.properties.items() if on]

    def section(self) -> str:
        kinds = [text_of(dig(activity, "activation.type")) for activity in self.activities.values()]
        if self.weapon or self.name.lower().startswith("multiattack"):
            return "actions"
        passive = "trait" in items(self.properties) or self.name.lower().startswith(("regenerat", "legendary resist"))
        return "traits" if passive or not kinds else _SECTIONS.get(kinds[0], "traits")

    def entry(self, owner: str) -> Entry:
        html = text_of(dig(self.system, "description.value"))
        if secret := _SECRET.search(html):  # The rest is the players' summary of the same.
            html = html[secret.end() :].partition("</section>")[0]
        if "[[/damage" not in html and not re.search(r"\d\)? \w+ damage", paragraphs(html)):
            html = self._implied() + html
        text = _ENRICHER.sub(lambda match: self._enrich(match[1], match[2].split(), match[3], owner), html)
        text = paragraphs(_LINK.sub(lambda link: link[2] or link[1].split(" ")[0].rpartition("=")[2], text))
        for fault, mended in _MENDS.items():
            text = re.sub(fault, mended, text)
        uses = dig(self.actor, "resources.legres.max") or dig(self.system, "uses.max")
        counted = self.name.lower() == "legendary resistance" and uses
        return Entry(f"{self.name} ({text_of(uses)}/Day)" if counted else self.name, text)

    def _implied(self) -> str:
        """The wording for an item whose description leaves its damage out."""
        activity = self._activity([], "damage")
        if not self._parts(activity) or self.section() == "traits":
            return ""
        if activity.get("type") == "attack":
            return "[[/attack extended]]. [[/damage extended]]. "
        half = ", or half as much damage on a successful one" * (dig(activity, "damage.onSave") == "half")
        save = f"Each target must make a [[/save]] saving throw, taking [[/damage]] damage on a failed save{half}. "
        return save if activity.get("type") == "save" else ""

    def _enrich(self, command: str, options: list[str], label: str | None, owner: str) -> str:
        if command == "lookup" and options:
            return owner if options[0] == "@name" else self._lookup(options[0].lstrip("@"), options) or label or "?"
        if command == "/item":
            name = " ".join(option for option in options if "=" not in option)
            return label or self.names.get(name.rpartition(".")[2], name)
        writers = {"/attack": self._attack, "/damage": self._damage, "/save": self._save}
        if command in writers:
            return writers[command](options)
        return label or (" ".join(options).partition("#")[0] if command in ("/r", "/roll") else "?")

    def _activity(self, options: list[str], needs: str) -> Fields:
        """The one that the enricher names, else the first that has what it needs."""
        if wanted := next((option.removeprefix("activity=") for option in options if "activity=" in option), None):
            return self.activities.get(wanted, {})
        has = self._parts if needs == "damage" else lambda activity: activity.get("type") == needs
        return next(filter(has, self.activities.values()), {})

    def _lookup(self, path: str, options: list[str]) -> str:
        activity = self._activity(options, "")
        if path == "save.dc.value":
            return self._dc(activity)
        if path == "healing.formula":
            return simplify(_formula(activity.get("healing")), self.data) or "?"
        if path == "skills.ath.passive":
            return str(
                10
                + self.data.get("abilities.str.mod", 0)
                + self.data["prof"] * bool(dig(self.actor, "skills.ath.value"))
            )
        value = self.data.get(path, dig(activity, path))
        return "" if isinstance(value, Mapping | None) else text_of(value).replace("none", "no")

    def _modifier(self, activity: Fields) -> int:
        if activity.get("type") == "attack":
            names = (
                [text_of(dig(activity, "attack.ability"))]
                if dig(activity, "attack.ability")
                else self._defaults(activity)
            )
        else:
            names = [text_of(dig(activity, "save.dc.calculation")) or "spellcasting"]
        return max(self.data.get(f"abilities.{name}.mod", 0) for name in names)

    def _defaults(self, activity: Fields) -> list[str]:
        if "fin" in items(self.properties) or self._weapon_type() == "natural":
            return ["str", "dex"]
        if dig(activity, "attack.type.classification") == "spell":
            return ["spellcasting"]
        return ["dex" if self._is_ranged(activity) else "str"]

    def _weapon_type(self) -> str:
        return text_of(dig(self.system, "type.value") or self.system.get("weaponType"))

    def _is_ranged(self, activity: Fields) -> bool:
        return dig(activity, "attack.type.value") == "ranged" or self._weapon_type().endswith("R")

    def _magical_bonus(self) -> int:
        return whole(self.system.get("magicalBonus"), "The magical bonus") or 0

    def _attack(self, options: list[str]) -> str:
        activity = self._activity(options, "attack")
        fixed = next((option for option in options if re.fullmatch(r"[+-]?\d+", option)), None)
        formula = fixed or text_of(dig(activity, "attack.bonus")) or "0"
        if not (fixed or dig(activity, "attack.flat")):
            proficiency = self.data["prof"] * (self.system.get("proficient") not in (0, False))
            formula += f" + {self._modifier(activity) + proficiency + self._magical_bonus()}"
        bonus = total(formula, self.data) if activity or fixed else None
        written = "?" if bonus is None else f"{bonus:+}"
        if "extended" not in options and "format=extended" not in options:
            return written
        reach = (
            "Ranged"
            if self._is_ranged(activity)
            else "Melee"
            if dig(activity, "attack.type.value") or not dig(self.system, "range.value")
            else "Melee or Ranged"
        )
        if dig(activity, "attack.type.classification") == "spell":
            return f"{reach} Spell Attack: {written} to hit"
        return f"{reach} Attack Roll: {written}"

    def _parts(self, activity: Fields) -> list[tuple[str, list[str]]]:
        """Each roll of its damage, with the types that it may be."""
        parts = [(_formula(part), items(dig(part, "types"))) for part in items(dig(activity, "damage.parts"))]
        base = dig(self.system, "damage.base")
        if activity.get("type") == "attack" and dig(activity, "damage.includeBase") and (formula := _formula(base)):
            natural_spell = self._weapon_type() == "natural" and dig(activity, "attack.type.classification") == "spell"
            if re.search(r"d\d", formula) and "@mod" not in formula and not natural_spell:
                formula += " + @mod"
            parts.insert(0, (f"{formula} + {self._magical_bonus()}", items(dig(base, "types"))))
        return [(formula, types) for formula, types in parts if formula and "healing" not in types]

    def _damage(self, options: list[str]) -> str:
        activity = self._activity(options, "damage")
        words = [re.sub("^(?:type|formula|format)=", "", option) for option in options]
        own = " ".join(word for word in words if re.match(r"[\d@+(-]|d\d", word))
        parts = [(own, [word for word in words if word in TYPES])] if own else self._parts(activity)
        data = self.data | {"mod": self._modifier(activity)}
        rolls = [
            f"{simplify(formula, data) or '?'} {' or '.join(map(text_of, types))}".strip() for formula, types in parts
        ]
        damage = " damage plus ".join(rolls) or "?"
        return f"{'Hit: ' * ('extended' in words)}{damage} damage"

    def _save(self, options: list[str]) -> str:
        activity = self._activity(options, "save")
        words = [option.rpartition("=")[2] for option in options]
        ability = next(
            (name for name in (*words, *map(text_of, items(dig(activity, "save.ability")))) if name[:3] in ABILITIES),
            "?",
        )
        given = next((word for word in words if word.isdigit() or word[:1] == "@"), None)
        dc = total(given, self.data) or "?" if given else self._dc(activity)
        return f"DC {dc} {ABILITIES.get(ability[:3], '?')}{' saving throw' * ('long' in words)}"

    def _dc(self, activity: Fields) -> str:
        calculation = text_of(dig(activity, "save.dc.calculation"))
        formula = f"@abilities.{calculation}.dc" if calculation else text_of(dig(activity, "save.dc.formula"))
        return str(total(formula, self.data) or "?")


def _formula(part: object) -> str:
    if dig(part, "custom.enabled"):
        return text_of(dig(part, "custom.formula"))
    number, sides = (whole(dig(part, field), f"The {field} of its dice") for field in ("number", "denomination"))
    return " + ".join(filter(None, (f"{number}d{sides}" * bool(number and sides), text_of(dig(part, "bonus")))))


def _old_activity(system: Fields) -> Fields:
    """Before version 4, an item had one activity, spread over its own fields."""
    action, scaling = text_of(system.get("actionType")), text_of(dig(system, "save.scaling"))
    parts = [part for part in items(dig(system, "damage.parts")) if isinstance(part, list) and part]
    return {
        "type": "attack" if action.endswith("ak") else action,
        "activation": system.get("activation"),
        "attack": {
            "ability": system.get("ability"),
            "bonus": system.get("attackBonus") or dig(system, "attack.bonus"),
            "type": {
                "value": "ranged" if action[:1] == "r" else "melee",
                "classification": "spell" * ("sak" in action),
            },
        },
        "save": {
            "ability": dig(system, "save.ability"),
            "dc": {
                "calculation": {"flat": "", "spell": "spellcasting"}.get(scaling, scaling),
                "formula": dig(system, "save.dc"),
            },
        },
        "damage": {"parts": [{"bonus": part[0], "types": part[1:]} for part in parts]},
    }

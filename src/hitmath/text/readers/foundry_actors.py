"""Works out a Foundry actor's saves, AC, initiative and defenses, as the dnd5e system does."""

from collections.abc import Iterator
from copy import copy

from hitmath.errors import listed
from hitmath.model.words import PHYSICAL, TYPES
from hitmath.text.readers.block import ABILITIES, Entry, note
from hitmath.text.readers.foundry_documents import TAGS, Fields, magical_bonus, subtype, system_of, type_of
from hitmath.text.readers.foundry_formulas import add, split, total
from hitmath.text.readers.values import dig, items, mapping, modifier, text_of, whole

_TRAITS = {
    "dv": ("Damage Vulnerabilities", "vulnerability"),
    "dr": ("Damage Resistances", "resistance"),
    "di": ("Damage Immunities", "immunity"),
    "ci": ("Condition Immunities", "immunity"),
}
_OTHER_TRAITS = ("dm", "size", "languages", "important", "senses", "weaponProf", "armorProf", "toolProf")
_OTHER_FLAGS = (
    *("spellCriticalThreshold", "elvenAccuracy", "halflingLucky", "savageAttacks"),
    *("jackOfAllTrades", "remarkableAthlete"),
)
_SPELLINGS = {"physical": "bludgeoning, piercing, and slashing from nonmagical attacks", "diseased": "disease"}
_ARMOR_CLASSES = {
    "natural": "@attributes.ac.flat",
    "default": "@attributes.ac.armor + @attributes.ac.dex",
    "mage": "13 + @abilities.dex.mod",
    "draconic": "13 + @abilities.dex.mod",
    "unarmoredMonk": "10 + @abilities.dex.mod + @abilities.wis.mod",
    "unarmoredBarb": "10 + @abilities.dex.mod + @abilities.con.mod",
    "unarmoredBard": "10 + @abilities.dex.mod + @abilities.cha.mod",
}
ATTACK_TAGS = {"mwak": "melee weapon", "rwak": "ranged weapon", "msak": "melee spell", "rsak": "ranged spell"}


class FoundryActor:
    """An actor whose effects have been applied. `lines` gathers what its numbers leave over, as statements."""

    def __init__(self, document: Fields, owned: list[Fields], proficiency: int) -> None:
        self.document, self.system, self.owned = document, system_of(document), owned
        self.lines: list[str] = []
        scores = {name: whole(dig(self.system, f"abilities.{name}.value"), f"The {name} score") for name in ABILITIES}
        self.modifiers = {name: modifier(score) for name, score in scores.items() if score is not None}
        self.data = {f"abilities.{name}.value": score for name, score in scores.items() if score is not None}
        self.data |= {f"abilities.{name}.mod": bonus for name, bonus in self.modifiers.items()}
        self.data |= {"prof": proficiency, "attributes.prof": proficiency}
        if type(rating := dig(self.system, "details.cr")) is int:
            self.data["details.cr"] = rating
        dc = 8 + proficiency + self.bonus("its save DCs", "bonuses.spell.dc")
        self.data |= {f"abilities.{name}.dc": dc + bonus for name, bonus in self.modifiers.items()}
        casting = self.modifiers.get(self.text("attributes.spellcasting"))
        self.data |= dict.fromkeys(("abilities.spellcasting.mod", "attributes.spell.mod"), casting or 0)
        self.data |= dict.fromkeys(
            ("abilities.spellcasting.dc", "attributes.spell.dc", "attributes.spelldc"),
            8 + proficiency if casting is None else dc + casting,
        )
        self.data["attributes.spell.attack"] = proficiency + (casting or 0)
        # The DC to escape its grapple.
        self.data["skills.ath.passive"] = 10 + self.modifiers.get("str", 0) + self._proficient("skills.ath.value")

    @property
    def is_revised(self) -> bool:
        """Whether it follows the 2024 rules. A character does if a class of its does."""
        classes = [system_of(item) for item in self.owned if type_of(item) == "class"]
        return any(text_of(dig(system, "source.rules")) == "2024" for system in (self.system, *classes))

    def without_bonuses(self) -> "FoundryActor":
        """With nothing that it adds to every attack of a kind."""
        bare = copy(self)
        bare.system = {**self.system, "bonuses": {}}
        return bare

    def text(self, path: str) -> str:
        return text_of(dig(self.system, path))

    def flag(self, name: str) -> object:
        return dig(self.document, f"flags.dnd5e.{name}")

    def saves(self) -> dict[str, int]:
        shared = self.bonus("its saves", "bonuses.abilities.save", "to saves")
        return {
            name: bonus
            + shared
            + self.bonus(f"its {name} saves", f"abilities.{name}.bonuses.save", f"to saves ({name})")
            + (self.data["prof"] if self.flag("diamondSoul") else self._proficient(f"abilities.{name}.proficient"))
            + (self.bonus("its cover", "attributes.ac.cover") if name == "dex" else 0)
            for name, bonus in self.modifiers.items()
        }

    def initiative(self) -> int:
        """Version 1 kept a bonus under `value`. Alert adds the proficiency bonus in 2024, and 5 before."""
        ability = self.text("attributes.init.ability") or "dex"
        paths = ("attributes.init.bonus", "attributes.init.value", "bonuses.abilities.check")
        bonus = sum(self.bonus("its initiative", path) for path in (*paths, f"abilities.{ability}.bonuses.check"))
        if self.flag("initiativeAlert"):
            bonus += self.data["prof"] if self.is_revised else 5
        return self.modifiers.get(ability, 0) + bonus

    def armor_class(self) -> int | None:
        ac = mapping(dig(self.system, "attributes.ac"), "The AC")
        calculation = text_of(ac.get("calc"))
        if calculation not in (*_ARMOR_CLASSES, "custom"):  # A flat AC takes no bonus.
            value = whole(ac.get("flat") or ac.get("value"), "AC")
            if calculation not in ("flat", ""):
                self.lines.append(note("unread", f"Its AC is worked out as {calculation}, which Foundry takes as flat"))
            elif value is None:
                self.lines.append(note("unread", "AC is not given"))
            return value
        formula = _ARMOR_CLASSES.get(calculation) or text_of(ac.get("formula")) or "?"
        worn = self._armor()
        if (flat := whole(ac.get("flat"), "AC")) is not None:
            worn["attributes.ac.flat"] = flat
        if (base := total(formula, self.data | worn)) is None:
            self.lines.append(note("unread", f"AC {formula if calculation == 'custom' else 'is not given'}"))
            return None
        base += worn["attributes.ac.shield"] + self.bonus("its AC", "attributes.ac.bonus")
        return max(base + self.bonus("its cover", "attributes.ac.cover"), self.bonus("its AC", "attributes.ac.min"))

    def defenses(self) -> Iterator[str]:
        for key, (label, kind) in _TRAITS.items():
            names = [_SPELLINGS.get(name, name) for name in self._names(f"traits.{key}.value") if name != "custom"]
            overcome = self._overcome(key)
            if "ALL" in names and not overcome:
                yield f"{kind} (all)"
            else:
                names = list(TYPES) if "ALL" in names else names
                bypassed = [name for name in names if name in PHYSICAL and overcome]
                if plain := [name for name in names if name not in bypassed]:
                    yield f"{label} {', '.join(plain)}"
                if bypassed:
                    yield f"{kind} ({listed(bypassed)}{overcome})"
            if custom := self.text(f"traits.{key}.custom"):
                yield f"{label} {custom}"
        yield from self._modifications()
        for key, tags in ATTACK_TAGS.items():  # The numbers of these bonuses are in each attack.
            if (bonus := split(self.text(f"bonuses.{key}.attack"), self.data)) and bonus[0]:
                yield from _dice_statements(bonus[0], f"to hit ({tags})")

    def unused(self) -> Iterator[Entry]:
        for key, value in mapping(self.system.get("traits"), "The traits").items():
            if key not in (*_TRAITS, *_OTHER_TRAITS) and value:
                yield Entry(f"traits.{key}", str(value))
        if temporary := self.text("attributes.hp.temp").lstrip("0"):
            yield Entry("Temporary hit points", temporary)

    def unread(self) -> Iterator[str]:
        """Sentences on what bears on its rolls and is not applied."""
        yield from (f"The special trait {name} is not applied" for name in _OTHER_FLAGS if self.flag(name))
        for name in ABILITIES:
            if name in mapping(self.system.get("abilities"), "The abilities") and name not in self.modifiers:
                yield f"Its {ABILITIES[name]} score is not given, and adds nothing to its rolls"
            if dig(self.system, f"abilities.{name}.save.roll.mode"):
                yield f"Its advantage or disadvantage on {ABILITIES[name]} saves is not applied"

    def bonus(self, what: str, path: str, modifies: str = "") -> int:
        """A formula's number. Its dice become modifiers, where `modifies` has the words for one."""
        formula = self.text(path)
        if (found := split(formula, self.data)) is None or (found[0] and not modifies):
            self.lines.append(note("unread", f"A bonus of {formula} to {what}"))
            return 0
        self.lines += _dice_statements(found[0], modifies)
        return found[1]

    def _proficient(self, path: str) -> int:
        level = "1" if dig(self.system, path) is True else self.text(path) or "0"
        if (bonus := total(f"@prof * {level}", self.data)) is None:
            self.lines.append(note("unread", f"{path} is {level}"))
        return bonus or 0

    def _armor(self) -> dict[str, int]:
        """Only the first armor and the first shield that it has equipped count."""
        worn = [system_of(item) for item in self.owned if type_of(item) == "equipment"]
        worn = [item for item in worn if item.get("equipped")]
        armor = next((item for item in worn if subtype(item) in ("light", "medium", "heavy", "natural")), {})
        shield = next((item for item in worn if subtype(item) == "shield"), {})
        dex, limit = self.modifiers.get("dex", 0), whole(dig(armor, "armor.dex"), "The armor's Dexterity limit")
        allowed = dex if limit is None else min(dex, limit)
        return {
            "attributes.ac.armor": self._protection(armor) if armor else 10,
            "attributes.ac.dex": 0 if subtype(armor) == "heavy" else allowed,
            "attributes.ac.shield": self._protection(shield),
        }

    def _protection(self, item: Fields) -> int:
        formula = add(text_of(dig(item, "armor.value")), magical_bonus(item, "armor.magicalBonus"))
        if (value := total(formula, self.data)) is None:
            self.lines.append(note("unread", f"Armor worth {formula}"))
        return value or 0

    def _names(self, path: str) -> list[str]:
        return list(filter(None, map(text_of, items(dig(self.system, path)))))

    def _overcome(self, key: str) -> str:
        """Foundry's bypasses hold for physical damage only."""
        names = sorted(self._names(f"traits.{key}.bypasses"), key=lambda name: name != "mgc")
        tags = [TAGS.get(name, name) for name in names]
        return f" from attacks/{' or '.join(tags)}" if tags else ""

    def _modifications(self) -> Iterator[str]:
        """A negative damage modification is a subtraction."""
        overcome = self._overcome("dm")
        for name, value in mapping(dig(self.system, "traits.dm.amount"), "The damage modifications").items():
            amount = total(text_of(value), self.data)
            if amount and amount < 0 and name in TYPES:
                yield f"subtract {-amount} ({name}{overcome if name in PHYSICAL else ''})"
            elif amount and amount < 0 and name == "ALL" and not overcome:
                yield f"subtract {-amount} (all)"
            elif amount != 0:
                yield note("unread", f"A modification of {text_of(value)} to {name} damage")


def _dice_statements(dice: str, modifies: str) -> list[str]:
    return [f"{term} {modifies}" for term in dice.replace("+ ", "+").replace("- ", "-").split()]
